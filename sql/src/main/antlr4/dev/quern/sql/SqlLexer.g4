// The tokens of PostgreSQL's dialect and of Spark's. They differ only in quotes and colons.
lexer grammar SqlLexer;

options { caseInsensitive = true; superClass = LexerBase; }

// A new keyword also belongs in the parser's rule `name`, so that it stays usable as a name.
ABORT: 'abort'; ABSOLUTE: 'absolute'; ALL: 'all'; AND: 'and'; ANY: 'any'; ARRAY: 'array'; AS: 'as';
ASC: 'asc'; ASENSITIVE: 'asensitive'; ASYMMETRIC: 'asymmetric'; AT: 'at';
AUTHORIZATION: 'authorization';
BACKWARD: 'backward'; BEGIN: 'begin'; BETWEEN: 'between'; BINARY: 'binary'; BOTH: 'both'; BY: 'by';
CASE: 'case'; CAST: 'cast'; CHAIN: 'chain'; CHARACTERISTICS: 'characteristics'; CLOSE: 'close';
COLLATE: 'collate'; COMMIT: 'commit'; COPY: 'copy'; CREATE: 'create'; CROSS: 'cross'; CSV: 'csv';
CUBE: 'cube'; CURRENT: 'current'; CURSOR: 'cursor';
DATA: 'data'; DEALLOCATE: 'deallocate'; DECLARE: 'declare'; DEFAULT: 'default';
DEFERRABLE: 'deferrable'; DELETE: 'delete'; DESC: 'desc'; DISCARD: 'discard'; DISTINCT: 'distinct';
DIV: 'div';
ELSE: 'else'; END: 'end'; ESCAPE: 'escape'; EXCEPT: 'except'; EXECUTE: 'execute'; EXISTS: 'exists';
EXPLAIN: 'explain'; EXTRACT: 'extract';
FALSE: 'false'; FETCH: 'fetch'; FILTER: 'filter'; FIRST: 'first'; FOLLOWING: 'following';
FOR: 'for'; FORCE: 'force'; FORCE_QUOTE: 'force_quote'; FORWARD: 'forward'; FROM: 'from';
FULL: 'full';
GROUP: 'group'; GROUPING: 'grouping'; GROUPS: 'groups';
HAVING: 'having'; HEADER: 'header'; HOLD: 'hold';
IF: 'if'; ILIKE: 'ilike'; IN: 'in'; INNER: 'inner'; INSENSITIVE: 'insensitive'; INSERT: 'insert';
INTERSECT: 'intersect'; INTERVAL: 'interval'; INTO: 'into'; IS: 'is'; ISNULL: 'isnull';
ISOLATION: 'isolation';
JOIN: 'join';
LAST: 'last'; LATERAL: 'lateral'; LEADING: 'leading'; LEFT: 'left'; LEVEL: 'level'; LIKE: 'like';
LIMIT: 'limit'; LOCAL: 'local';
MATERIALIZED: 'materialized'; MOVE: 'move';
NAMES: 'names'; NATURAL: 'natural'; NEXT: 'next'; NO: 'no'; NOT: 'not'; NOTNULL: 'notnull';
NULL: 'null'; NULLS: 'nulls';
OFFSET: 'offset'; ON: 'on'; ONLY: 'only'; OPERATOR: 'operator'; OR: 'or'; ORDER: 'order';
ORDINALITY: 'ordinality'; OUTER: 'outer'; OVER: 'over'; OVERLAPS: 'overlaps'; OVERLAY: 'overlay';
PARTITION: 'partition'; PLACING: 'placing'; PLANS: 'plans'; POSITION: 'position';
PRECEDING: 'preceding'; PRECISION: 'precision'; PREPARE: 'prepare'; PRIOR: 'prior';
QUALIFY: 'qualify'; QUOTE: 'quote';
RANGE: 'range'; READ: 'read'; RECURSIVE: 'recursive'; REGEXP: 'regexp'; RELATIVE: 'relative';
RELEASE: 'release'; RESET: 'reset'; RIGHT: 'right'; RLIKE: 'rlike'; ROLE: 'role';
ROLLBACK: 'rollback'; ROLLUP: 'rollup'; ROW: 'row'; ROWS: 'rows';
SAVEPOINT: 'savepoint'; SCHEMA: 'schema'; SCROLL: 'scroll'; SELECT: 'select';
SEQUENCES: 'sequences'; SERIALIZABLE: 'serializable'; SESSION: 'session'; SET: 'set'; SETS: 'sets';
SET_CONFIG: 'set_config'; SHOW: 'show'; SIMILAR: 'similar'; SOME: 'some'; START: 'start';
STDOUT: 'stdout'; SUBSTRING: 'substring'; SYMMETRIC: 'symmetric';
TABLE: 'table'; TEMP: 'temp'; TEMPORARY: 'temporary'; THEN: 'then'; TIES: 'ties'; TIME: 'time';
TO: 'to'; TRAILING: 'trailing'; TRANSACTION: 'transaction'; TRIM: 'trim'; TRUE: 'true';
TRY_CAST: 'try_cast';
UNBOUNDED: 'unbounded'; UNION: 'union'; UNKNOWN: 'unknown'; UNLISTEN: 'unlisten'; USING: 'using';
VALUES: 'values'; VARYING: 'varying'; VIEW: 'view';
WHEN: 'when'; WHERE: 'where'; WINDOW: 'window'; WITH: 'with'; WITHIN: 'within'; WITHOUT: 'without';
WORK: 'work'; WRITE: 'write';
ZONE: 'zone';

INTERVAL_UNIT
    : ('year' | 'quarter' | 'month' | 'week' | 'day' | 'hour' | 'minute' | ('milli' | 'micro')? 'second') 's'?
    ;

OPEN_PAREN: '('; CLOSE_PAREN: ')'; OPEN_BRACKET: '['; CLOSE_BRACKET: ']';
// Spark's colon starts a JSON path. As a token of its own, it leaves PostgreSQL's a[i:j] a slice.
PATH_COLON: [:] {spark}?;
COMMA: ','; SEMICOLON: ';'; DOT: '.'; COLON: ':'; DOUBLE_COLON: '::'; ARROW: '=>';
PLUS: '+'; MINUS: '-'; STAR: '*'; SLASH: '/'; PERCENT: '%'; CARET: '^'; CONCAT: '||'; BANG: '!';
EQ: '='; DOUBLE_EQ: '=='; NE: '<>'; BANG_EQ: '!='; NULL_SAFE_EQ: '<=>';
LT: '<'; LE: '<='; GT: '>'; GE: '>=';
MATCH_OPERATOR: '!'? '~' '~'? '*'?;
OTHER_OPERATOR: [&|#@] [&|#@<>]* | '<<' | '>>' | '<@' | '->' '>'?;

NUMBER: ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('e' [+-]? [0-9]+)? ('l' | 'd' | 'bd')?;
PARAMETER: '$' [0-9]+ | '?';
STRING
    : 'u&'? '\'' {!spark}? (~'\'' | '\'\'')* '\''
    | 'e\'' {!spark}? (~['\\] | '\'\'' | '\\' .)* '\''
    | '\'' {spark}? (~['\\] | '\'\'' | '\\' .)* '\''
    | '"' {spark}? (~["\\] | '""' | '\\' .)* '"'
    | 'r\'' {spark}? ~'\''* '\''
    ;
QUOTED_NAME: 'u&'? '"' {!spark}? (~'"' | '""')+ '"' | '`' (~'`' | '``')+ '`';
// The second quote must not open a name, which would swallow the statements after it.
EMPTY_NAME: ('""' | '``') -> type(UNRECOGNIZED);
// If it is never closed, E'a\' must not read as a name and a plain string.
OPEN_ESCAPE_STRING: 'e\'' {!spark}? {unclosed();};
WORD options { caseInsensitive = false; }: [\p{L}_] [\p{L}\p{M}\p{N}_$]*;

COMMENT: '--' ~[\r\n]* -> skip;
SPACE: [ \t\r\n\f\u000B\u00A0\uFEFF]+ -> skip;
UNRECOGNIZED: .;
BLOCK_COMMENT: '/*' {finishComment();};
DOLLAR_QUOTE options { caseInsensitive = false; }
    : '$' {!spark}? ([\p{L}_] [\p{L}\p{N}_]*)? '$' {finishDollarQuote();}
    ;

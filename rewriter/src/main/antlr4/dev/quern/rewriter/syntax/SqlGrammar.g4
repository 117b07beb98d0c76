// PostgreSQL's SELECT with MEASURE(), GROUP BY ALL and backticks, and Spark's expressions.
// Calcite's own grammars reserve MEASURE, DATE and hundreds of other everyday column names.
grammar SqlGrammar;

options { caseInsensitive = true; }

@lexer::members {
/** Spark's strings take either quote and backslash escapes. */
boolean spark;

private boolean commentsNest = true;

/**
 * Passes over the rest of a block comment. As a recursive rule, nesting would take exponential time
 * and memory. Once the marks do not balance, each comment ends at its first closing mark.
 */
private void finishComment() {
  int length = commentLength(commentsNest);
  if (length < 0 && commentsNest) {
    commentsNest = false;
    length = commentLength(false);
  }
  for (int i = 0; (length < 0 || i < length) && _input.LA(1) != EOF; i++) {
    getInterpreter().consume(_input);
  }
  if (length < 0) {
    setText("/*");
    setType(UNRECOGNIZED);
  } else {
    skip();
  }
}

private int commentLength(boolean nests) {
  int depth = 1;
  for (int i = 1; _input.LA(i) != EOF; i++) {
    boolean opens = nests && _input.LA(i) == '/' && _input.LA(i + 1) == '*';
    if (opens || (_input.LA(i) == '*' && _input.LA(i + 1) == '/')) {
      i++;
      depth += opens ? 1 : -1;
      if (depth == 0) {
        return i;
      }
    }
  }
  return -1;
}
}

statement: EXPLAIN? query ';'* EOF;
standaloneExpression: expression EOF;
wildcard: (qualifiedName '.')? '*' (EXCEPT '(' label (',' label)* ')')? EOF;

query: (WITH RECURSIVE? namedQuery (',' namedQuery)*)? queryTerm orderBy? paging*;
namedQuery: name nameList? AS (NOT? MATERIALIZED)? '(' query ')';
orderBy: ORDER BY sortItem (',' sortItem)*;
sortItem: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;

paging
    : LIMIT (ALL | NULL | rowCount)
    | OFFSET rowCount (ROW | ROWS)?
    | FETCH (FIRST | NEXT) rowCount? (ROW | ROWS) ONLY
    ;
rowCount: (NUMBER | PARAMETER) ('::' type)? | '(' rowCount ')' | CAST '(' rowCount AS type ')';

queryTerm
    : select                                                             # selectTerm
    | VALUES row (',' row)*                                              # valuesTerm
    | '(' query ')'                                                      # nestedTerm
    | queryTerm operator=INTERSECT (ALL | DISTINCT)? queryTerm           # setTerm
    | queryTerm operator=(UNION | EXCEPT) (ALL | DISTINCT)? queryTerm    # setTerm
    ;
row: '(' expression (',' expression)* ')';

select
    : SELECT (ALL | DISTINCT (ON '(' distinctKeys=list ')')?)? selectItem (',' selectItem)*
      (FROM relation (',' relation)*)?
      (WHERE where=expression)?
      groupBy?
      (HAVING having=expression)?
      (WINDOW namedWindow (',' namedWindow)*)?
    ;
selectItem: (qualifiedName '.')? star='*' | expression (AS label | name)?;
groupBy: GROUP BY (ALL | groupItem (',' groupItem)*);
groupItem
    : (ROLLUP | CUBE | GROUPING SETS) '(' groupItem (',' groupItem)* ')'
    | '(' (expression (',' expression)+)? ')'
    | single=expression
    ;
namedWindow: name AS window;

relation: table join*;
join
    : CROSS JOIN table
    | NATURAL joinKind JOIN table
    | joinKind JOIN table (ON expression | USING nameList)
    ;
joinKind: (INNER | (LEFT | RIGHT | FULL) OUTER?)?;
table
    : qualifiedName (arguments='(' (expression (',' expression)*)? ')')? alias?
    | '(' query ')' alias?
    | '(' relation ')'
    ;
alias: AS? name nameList?;
nameList: '(' name (',' name)* ')';

expression: conjunction (OR conjunction)*;
conjunction: negation (AND negation)*;
negation: (NOT | '!') negation | value test*;

test
    : comparator (ANY | SOME | ALL) '(' (query | array) ')'              # quantified
    | comparator value                                                   # comparison
    | IS NOT? (NULL | TRUE | FALSE | UNKNOWN)                            # is
    | (ISNULL | NOTNULL)                                                 # nullTest
    | IS NOT? DISTINCT FROM value                                        # distinctFrom
    | NOT? BETWEEN (SYMMETRIC | ASYMMETRIC)? value AND value             # between
    | NOT? SIMILAR TO value (ESCAPE value)?                              # similar
    | OVERLAPS value                                                     # overlaps
    | NOT? IN '(' (query | list) ')'                                     # in
    | NOT? operator=(LIKE | ILIKE) (ANY | SOME | ALL) '(' ARRAY '[' list ']' ')' # likeSeveral
    | NOT? operator=(LIKE | ILIKE | RLIKE | REGEXP) value (ESCAPE value)? # like
    | operator=('~' | '~*' | '!~' | '!~*' | '~~' | '~~*' | '!~~' | '!~~*') value # match
    ;
comparator: '=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>';
list: expression (',' expression)*;
array
    : (ARRAY '[' list? ']' | text=(STRING | PARAMETER) | '(' array ')') ('::' type '[' ']')?
    | CAST '(' array AS type '[' ']' ')'
    ;

value
    : primary                                                            # operand
    | value '::' type                                                    # postfixCast
    | value ('[' expression ']' | '.' name)                              # subscript
    | operator=('+' | '-') value                                         # sign
    | value COLLATE qualifiedName                                        # collate
    | value AT TIME ZONE value                                           # atTimeZone
    | value operator='^' value                                           # binary
    | value operator=('*' | '/' | '%' | DIV) value                       # binary
    | value operator=('+' | '-') value                                   # binary
    | value operator='||' value                                          # binary
    ;

primary
    : (NUMBER | STRING | PARAMETER | NULL | TRUE | FALSE)                # constant
    | INTERVAL (intervalTerm+ | STRING)                                  # interval
    | name (PRECISION | timeZone)? STRING                                # typedConstant
    | CASE subject=expression? (WHEN when+=expression THEN then+=expression)+
      (ELSE otherwise=expression)? END                                   # case
    | (CAST | TRY_CAST) '(' expression AS type ')'                       # cast
    | EXTRACT '(' (name | STRING) FROM expression ')'                    # extract
    | POSITION '(' value IN value ')'                                    # position
    | SUBSTRING '(' expression (FROM expression (FOR expression)? | FOR expression) ')' # substring
    | OVERLAY '(' expression PLACING expression FROM expression (FOR expression)? ')' # overlay
    | qualifiedName '(' name '=>' expression (',' name '=>' expression)* ')' # namedCall
    | TRIM '(' (BOTH | LEADING | TRAILING)? characters=expression? FROM text=expression ')' # trim
    | TRIM '(' (BOTH | LEADING | TRAILING) text=expression ')'           # trim
    | EXISTS '(' query ')'                                               # exists
    | (qualifiedName | ANY | SOME | LEFT | RIGHT) '(' ('*' | (ALL | DISTINCT)? list orderBy?)? ')'
      (WITHIN GROUP '(' ORDER BY sortItem ')')?
      (FILTER '(' WHERE filter=expression ')')?
      (OVER (name | window))?                                            # call
    | qualifiedName                                                      # column
    | '(' query ')'                                                      # subquery
    | '(' list ')'                                                       # parenthesized
    ;
intervalTerm: minus='-'? (NUMBER | STRING) INTERVAL_UNIT;

window: '(' (PARTITION BY list)? orderBy? frame? ')';
frame: unit=(ROWS | RANGE | GROUPS) (bound | BETWEEN bound AND bound);
bound: (UNBOUNDED | NUMBER) (PRECEDING | FOLLOWING) | CURRENT ROW;

type: qualifiedName (PRECISION | VARYING)? ('(' NUMBER (',' NUMBER)? ')')? timeZone?;
timeZone: (WITH | WITHOUT) TIME ZONE;

qualifiedName: name ('.' name)*;
label: ~(NUMBER | STRING | PARAMETER | '(' | ')' | ',' | ';' | UNRECOGNIZED);
name
    : WORD | QUOTED_NAME | INTERVAL_UNIT
    | AT | BY | CUBE | CURRENT | DIV | ESCAPE | EXISTS | EXPLAIN | EXTRACT | FILTER | FIRST | FOLLOWING
    | GROUPING | GROUPS | INTERVAL | LAST | MATERIALIZED | NEXT | NULLS | OVER | PARTITION | POSITION
    | PRECEDING | PRECISION | RANGE | RECURSIVE | REGEXP | RLIKE | ROLLUP | ROW | ROWS | SETS | SUBSTRING
    | TIME | TRIM | TRY_CAST | UNBOUNDED | UNKNOWN | VALUES | VARYING | WITHIN | WITHOUT | ZONE
    | ISNULL | NOTNULL | ASYMMETRIC | COLLATE | OVERLAPS | OVERLAY | PLACING | SIMILAR | SYMMETRIC | TO
    ;

ALL: 'all'; AND: 'and'; ANY: 'any'; ARRAY: 'array'; AS: 'as'; ASC: 'asc'; AT: 'at';
BETWEEN: 'between'; BOTH: 'both'; BY: 'by'; CASE: 'case'; CAST: 'cast'; CROSS: 'cross'; CUBE: 'cube';
CURRENT: 'current'; DESC: 'desc'; DISTINCT: 'distinct'; DIV: 'div'; ELSE: 'else'; END: 'end';
ESCAPE: 'escape'; EXCEPT: 'except'; EXISTS: 'exists'; EXPLAIN: 'explain'; EXTRACT: 'extract';
FALSE: 'false'; FETCH: 'fetch'; FILTER: 'filter'; FIRST: 'first'; FOLLOWING: 'following'; FOR: 'for';
FROM: 'from'; FULL: 'full'; GROUP: 'group'; GROUPING: 'grouping'; GROUPS: 'groups'; HAVING: 'having';
ILIKE: 'ilike'; IN: 'in'; INNER: 'inner'; INTERSECT: 'intersect'; INTERVAL: 'interval'; IS: 'is';
ISNULL: 'isnull'; JOIN: 'join'; LAST: 'last'; LEADING: 'leading'; LEFT: 'left'; LIKE: 'like';
LIMIT: 'limit'; MATERIALIZED: 'materialized'; NATURAL: 'natural'; NEXT: 'next'; NOT: 'not';
NOTNULL: 'notnull'; NULL: 'null'; NULLS: 'nulls'; OFFSET: 'offset'; ON: 'on'; ONLY: 'only'; OR: 'or';
ORDER: 'order'; OUTER: 'outer'; OVER: 'over'; PARTITION: 'partition'; POSITION: 'position';
PRECEDING: 'preceding'; PRECISION: 'precision'; RANGE: 'range'; RECURSIVE: 'recursive';
REGEXP: 'regexp'; RIGHT: 'right'; RLIKE: 'rlike'; ROLLUP: 'rollup'; ROW: 'row'; ROWS: 'rows';
SELECT: 'select'; SETS: 'sets'; SOME: 'some'; SUBSTRING: 'substring'; THEN: 'then'; TIME: 'time';
TRAILING: 'trailing'; TRIM: 'trim'; TRUE: 'true'; TRY_CAST: 'try_cast'; UNBOUNDED: 'unbounded';
UNION: 'union'; UNKNOWN: 'unknown'; USING: 'using'; VALUES: 'values'; VARYING: 'varying';
WHEN: 'when'; WHERE: 'where'; WINDOW: 'window'; WITH: 'with'; WITHIN: 'within'; WITHOUT: 'without';
ZONE: 'zone';
ASYMMETRIC: 'asymmetric'; COLLATE: 'collate'; OVERLAPS: 'overlaps'; OVERLAY: 'overlay';
PLACING: 'placing'; SIMILAR: 'similar'; SYMMETRIC: 'symmetric'; TO: 'to';

INTERVAL_UNIT
    : ('year' | 'quarter' | 'month' | 'week' | 'day' | 'hour' | 'minute' | ('milli' | 'micro')? 'second') 's'?
    ;

DOT: '.';
NUMBER: ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('e' [+-]? [0-9]+)? ('l' | 'd' | 'bd')?;
PARAMETER: '$' [0-9]+ | '?';
STRING
    : '\'' {!spark}? (~'\'' | '\'\'')* '\''
    | '\'' {spark}? (~['\\] | '\'\'' | '\\' .)* '\''
    | '"' {spark}? (~["\\] | '""' | '\\' .)* '"'
    | 'e\'' {!spark}? (~['\\] | '\'\'' | '\\' .)* '\''
    | 'r\'' {spark}? ~'\''* '\''
    ;
QUOTED_NAME: '"' {!spark}? (~'"' | '""')+ '"' | '`' (~'`' | '``')+ '`';
WORD options { caseInsensitive = false; }: [\p{L}_] [\p{L}\p{M}\p{N}_$]*;

COMMENT: '--' ~[\r\n]* -> skip;
SPACE: [ \t\r\n\f\u00A0\uFEFF]+ -> skip;
UNRECOGNIZED: .;
BLOCK_COMMENT: '/*' {finishComment();};

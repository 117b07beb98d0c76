// PostgreSQL's SELECT with MEASURE(), GROUP BY ALL and backticks, Spark's expressions, and the
// commands of a session. No reader of the tree supports all of it: each must refuse, and never
// ignore, what it does not.
// Calcite's own grammars reserve MEASURE, DATE and hundreds of other everyday column names.
parser grammar SqlParser;

options { tokenVocab = SqlLexer; superClass = ParserBase; }

// The rules that a parse starts from end with EOF.
queryStatement: EXPLAIN? query ';'* EOF;
standaloneExpression: expression EOF;
wildcard: (qualifiedName '.')? '*' (EXCEPT '(' label (',' label)* ')')? EOF;

// Queries

query: (WITH RECURSIVE? namedQuery (',' namedQuery)*)? queryTerm (orderBy | orderByAll)? paging*;
namedQuery: name nameList? AS (NOT? MATERIALIZED)? '(' query ')';
orderBy: ORDER BY sortItem (',' sortItem)*;
sortItem: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;

paging
    : LIMIT (ALL | expression)
    | OFFSET expression (ROW | ROWS)?
    | FETCH (FIRST | NEXT) expression? (ROW | ROWS) (ONLY | WITH TIES)
    ;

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
      (QUALIFY qualify=expression)?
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
    | joinKind JOIN relation (ON expression | USING nameList)
    ;
joinKind: (INNER | (LEFT | RIGHT | FULL) OUTER?)?;
table
    : ONLY? qualifiedName alias?
    | LATERAL? qualifiedName arguments='(' (tableArgument (',' tableArgument)*)? ')' (WITH ORDINALITY)? alias?
    | LATERAL? '(' query ')' alias?
    | '(' relation ')' alias?
    ;
tableArgument: (name '=>')? expression;
alias: AS? name nameList?;
nameList: '(' name (',' name)* ')';

// Expressions

expression: conjunction (OR conjunction)*;
conjunction: negation (AND negation)*;
negation: (NOT | '!') negation | value predicate*;

predicate
    : (comparator | MATCH_OPERATOR | qualifiedOperator | NOT? like=(LIKE | ILIKE))
      (ANY | SOME | ALL) '(' (query | expression) ')'                    # quantified
    | comparator value                                                   # comparison
    | IS NOT? (NULL | TRUE | FALSE | UNKNOWN)                            # is
    | (ISNULL | NOTNULL)                                                 # nullTest
    | IS NOT? DISTINCT FROM value                                        # distinctFrom
    | NOT? BETWEEN (SYMMETRIC | ASYMMETRIC)? value AND value             # between
    | NOT? SIMILAR TO value (ESCAPE value)?                              # similar
    | OVERLAPS value                                                     # overlaps
    | NOT? IN '(' (query | list) ')'                                     # in
    | NOT? operator=(LIKE | ILIKE | RLIKE | REGEXP) value (ESCAPE value)? # like
    | operator=MATCH_OPERATOR value                                      # match
    ;
comparator: '=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>';
list: expression (',' expression)*;
qualifiedOperator
    : OPERATOR '(' (name '.')?
      (comparator | MATCH_OPERATOR | OTHER_OPERATOR | '||' | '+' | '-' | '*' | '/' | '%' | '^') ')'
    ;

value
    : primary                                                            # operand
    | value '::' type                                                    # postfixCast
    | value PATH_COLON (label | pathBracket) ('.' label | pathBracket)*  # jsonPath
    | value '[' expression ((':' | PATH_COLON) expression)? ']'          # subscript
    | value '.' (name | '*')                                             # field
    | operator=('+' | '-') value                                         # sign
    | value COLLATE qualifiedName                                        # collate
    | value AT TIME ZONE value                                           # atTimeZone
    | value operator='^' value                                           # binary
    | value operator=('*' | '/' | '%' | DIV) secondSlash? value          # binary
    | value operator=('+' | '-') value                                   # binary
    | value operator=('||' | OTHER_OPERATOR) value                       # binary
    | value qualifiedOperator value                                      # qualifiedBinary
    ;
pathBracket: '[' (STRING | NUMBER | '*') ']';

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
    | ARRAY ('[' list? ']' | '(' query ')')                              # array
    | EXISTS '(' query ')'                                               # exists
    | (qualifiedName | ANY | SOME | LEFT | RIGHT) '(' ('*' | (ALL | DISTINCT)? list orderBy?)? ')'
      (WITHIN GROUP '(' ORDER BY sortItem ')')?
      (FILTER '(' WHERE filter=expression ')')?
      (OVER (name | window))?                                            # call
    | qualifiedName                                                      # column
    | '(' query ')'                                                      # subquery
    | '(' list ')'                                                       # parenthesized
    ;
intervalTerm: minus='-'? (NUMBER | STRING) INTERVAL_UNIT fieldPrecision?;

window: '(' (PARTITION BY list)? orderBy? frame? ')';
frame: unit=(ROWS | RANGE | GROUPS) (bound | BETWEEN bound AND bound);
bound: (UNBOUNDED | NUMBER) (PRECEDING | FOLLOWING) | CURRENT ROW;

type: qualifiedName (PRECISION | VARYING)? ('(' NUMBER (',' NUMBER)? ')')? timeZone? (array='[' ']')?;
timeZone: (WITH | WITHOUT) TIME ZONE;

// The schema that from_json takes as text.
jsonSchema: (schemaType | schemaFields) EOF;
schemaType: ARRAY '<' schemaType '>' | name '<' (schemaFields | type ',' schemaType) '>' | type;
schemaFields: schemaField (',' schemaField)*;
schemaField: label PATH_COLON? schemaType (NOT NULL)? (name STRING)?;

// Names

qualifiedName: name ('.' name)*;
// Even a reserved word is a label, as after AS or in SET x = on.
label: name | reserved;
reserved
    : ALL | AND | ANY | ARRAY | AS | ASC | BETWEEN | BOTH | CASE | CAST | CROSS | DESC | DISTINCT
    | ELSE | END | EXCEPT | FALSE | FETCH | FOR | FROM | FULL | GROUP | HAVING | ILIKE | IN | INNER
    | INTERSECT | IS | JOIN | LEADING | LEFT | LIKE | LIMIT | NATURAL | NOT | NULL | OFFSET | ON
    | ONLY | OR | ORDER | OUTER | RIGHT | SELECT | SOME | THEN | TRAILING | TRUE | UNION | USING
    | WHEN | WHERE | WINDOW | WITH
    ;
name
    : WORD | QUOTED_NAME | INTERVAL_UNIT
    | ABORT | ABSOLUTE | ASENSITIVE | ASYMMETRIC | AT | AUTHORIZATION | BACKWARD | BEGIN | BINARY
    | BY | CHAIN | CHARACTERISTICS | CLOSE | COLLATE | COMMIT | COPY | CREATE | CSV | CUBE | CURRENT
    | CURSOR | DATA | DEALLOCATE | DECLARE | DEFAULT | DEFERRABLE | DELETE | DISCARD | DIV | ESCAPE
    | EXECUTE | EXISTS | EXPLAIN | EXTRACT | FILTER | FIRST | FOLLOWING | FORCE | FORCE_QUOTE
    | FORWARD | GROUPING | GROUPS | HEADER | HOLD | IF | INSENSITIVE | INSERT | INTERVAL | INTO
    | ISNULL | ISOLATION | LAST | LATERAL | LEVEL | LOCAL | MATERIALIZED | MOVE | NAMES | NEXT | NO
    | NOTNULL | NULLS | OPERATOR | ORDINALITY | OVER | OVERLAPS | OVERLAY | PARTITION | PLACING
    | PLANS | POSITION | PRECEDING | PRECISION | PREPARE | PRIOR | QUALIFY | QUOTE | RANGE | READ
    | RECURSIVE | REGEXP | RELATIVE | RELEASE | RESET | RLIKE | ROLE | ROLLBACK | ROLLUP | ROW
    | ROWS | SAVEPOINT | SCHEMA | SCROLL | SEQUENCES | SERIALIZABLE | SESSION | SET | SETS
    | SET_CONFIG | SHOW | SIMILAR | START | STDOUT | SUBSTRING | SYMMETRIC | TABLE | TEMP
    | TEMPORARY | TIES | TIME | TO | TRANSACTION | TRIM | TRY_CAST | UNBOUNDED | UNKNOWN | UNLISTEN
    | VALUES | VARYING | VIEW | WITHIN | WITHOUT | WORK | WRITE | ZONE
    ;

// Session commands

// Every client of the PostgreSQL protocol sends some of these. A query within a command is kept as
// text, and parsed by whoever answers it.
sessionStatement: command EOF;

command
    : SET SESSION CHARACTERISTICS AS TRANSACTION transactionMode*        # setDefaultModes
    | SET scope? TRANSACTION transactionMode*                            # setModes
    | SET scope? (ROLE | SESSION? AUTHORIZATION) (TO | '=')? (DEFAULT | word) # setViewer
    | SET scope? TIME ZONE (LOCAL | DEFAULT | INTERVAL offset=word hourToMinute? | zone=word) # setTimeZone
    | SET scope? (NAMES | SCHEMA | setting (TO | '=')) (DEFAULT | word (',' word)*) # set
    | SELECT (schema=name '.')? SET_CONFIG '(' argument ',' argument ',' argument ')' (AS label)? # setConfig
    | RESET (ALL | setting)                                              # reset
    | SHOW (ALL | setting)                                               # show
    | (BEGIN (WORK | TRANSACTION)? | START TRANSACTION) transactionMode* # begin
    | (COMMIT | END | ROLLBACK | ABORT) (WORK | TRANSACTION)? (AND NO? CHAIN)? # end
    | SAVEPOINT label                                               # savepoint
    | RELEASE SAVEPOINT? label                                      # release
    | (ROLLBACK | ABORT) (WORK | TRANSACTION)? TO SAVEPOINT? label  # rollbackTo
    | DISCARD what=(ALL | PLANS | SEQUENCES | TEMP | TEMPORARY)          # discard
    | PREPARE label ('(' type (',' type)* ')')? AS queryText        # prepare
    | EXECUTE label ('(' argument (',' argument)* ')')?             # execute
    | DEALLOCATE PREPARE? (ALL | label)                             # deallocate
    | DECLARE label (BINARY | ASENSITIVE | INSENSITIVE | NO | SCROLL)* CURSOR
      ((WITH | WITHOUT) HOLD)? FOR queryText (FOR READ ONLY)?            # declare
    | (FETCH | MOVE) (scroll | (NEXT | FORWARD)? (ALL | NUMBER)?) (FROM | IN)? label # fetch
    | CLOSE (ALL | label)                                           # close
    | UNLISTEN ('*' | label)                                        # unlisten
    | COPY ('(' enclosedText ')' (TO STDOUT copyOptions | (FROM | TO ~STDOUT) .*?) | ~'(' .*?) # copy
    ;

scope: LOCAL | SESSION;
setting: TIME ZONE | TRANSACTION ISOLATION LEVEL | SESSION AUTHORIZATION | label ('.' label)*;
hourToMinute: INTERVAL_UNIT (TO INTERVAL_UNIT)?;
transactionMode
    : ISOLATION LEVEL (SERIALIZABLE | label label) | READ (ONLY | WRITE) | NOT? DEFERRABLE | ','
    ;
scroll: PRIOR | FIRST | LAST | (ABSOLUTE | RELATIVE | BACKWARD | FORWARD? '-') (ALL | word)?;
argument: (PARAMETER | NULL | word) ('::' type)?;

copyOptions: WITH? ('(' copyOption (',' copyOption)* ')' | oldCopyOption*);
copyOption: FORCE_QUOTE forcedColumns | label word?;
oldCopyOption: flag=(BINARY | CSV | HEADER) | FORCE QUOTE forcedColumns | label AS? word;
forcedColumns: '*' | nameList | name (',' name)*;

queryText: .+?;
enclosedText: (~('(' | ')') | '(' enclosedText? ')')+;

word: sign=('+' | '-')? (label | STRING | NUMBER);

// Syntax of other dialects. It is an error unless the parser has the DialectFeature.

orderByAll: ORDER BY {allowsOrderByAll()}? ALL;
secondSlash: {allowsSecondSlash()}? '/';
fieldPrecision: {allowsFieldPrecision()}? '(' NUMBER ')';

// Scripts to import

// These find the table that a statement fills and the text of its query. They skip the clauses that
// each engine adds, and accept a query that does not parse.
createAs
    : CREATE ~(TABLE | VIEW | AS)* (TABLE | VIEW) (IF NOT EXISTS)? target (~(AS | '(') | enclosed)*
      AS queryText withData? EOF
    ;
insertSelect
    : INSERT (OR label)? label TABLE? target (~(SELECT | WITH | '(') | enclosed)*? (BY matching=label)?
      insertedQuery withData? EOF
    ;
selectInto: (SELECT | WITH) (~(INSERT | INTO | FROM | '(') | enclosed)* into FROM .*? EOF;
deleteWhere: DELETE (~(WHERE | '(') | enclosed)* WHERE .*? EOF;

target: parts+=~(AS | '(') ('.' parts+=~(AS | '('))* ('(' targetColumn (',' targetColumn)* ')')?;
targetColumn: ~(SELECT | WITH | ',' | '(' | ')') (~(',' | '(' | ')') | enclosed)*;
insertedQuery: '('* (SELECT | WITH) .*?;
into: INTO name*? target;
withData: WITH NO? DATA;
enclosed: '(' enclosedText? ')';

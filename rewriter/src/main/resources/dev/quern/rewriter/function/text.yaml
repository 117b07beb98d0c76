lower(text) -> text:
  sql: lower({0})
  examples: ["lower('ÄB') => äb"]
upper(text) -> text:
  sql: upper({0})
  examples: ["upper('äb') => ÄB"]
length(text) -> integer:
  sql: length({0})
  examples: ["length('ä😀 ') => 3"]
octet_length(text) -> integer:
  sql: octet_length({0})
  duckdb: strlen({0})
  trino: length(to_utf8({0}))
  examples: ["octet_length('äb') => 3"]
ascii(text) -> integer:
  sql: ascii({0})
  trino: IF({0} = '', 0, codepoint(CAST(substr({0}, 1, 1) AS VARCHAR(1))))
  examples: ["ascii('äb'), ascii('') => 228 | 0"]
chr(bigint) -> text:
  sql: chr(CAST(CASE WHEN {0} > 0 THEN {0} END AS INTEGER))
  trino: CAST(chr(IF({0} > 0, {0})) AS VARCHAR)
  examples: ["chr(228), chr(0) => ä | NULL"]
trim(text) -> text:
  sql: trim({0}, ' ')
  postgres: btrim({0})
  examples: ["length(trim(E' \\ta ')) => 2"]
trim(text, text) -> text:
  sql: trim({0}, {1})
  postgres: btrim({0}, {1})
  examples: ["trim(BOTH 'xy' FROM 'yxaxy') => a"]
ltrim(text) -> text:
  sql: ltrim({0}, ' ')
  examples: ["ltrim(' a ') || '.' => a ."]
ltrim(text, text) -> text:
  sql: ltrim({0}, {1})
  examples: ["trim(LEADING '0' FROM '0100') => 100"]
rtrim(text) -> text:
  sql: rtrim({0}, ' ')
  examples: ["'.' || rtrim(' a ') => . a"]
rtrim(text, text) -> text:
  sql: rtrim({0}, {1})
  examples: ["trim(TRAILING '0' FROM '0100') => 01"]
replace(text, text, text) -> text:
  sql: replace({0}, {1}, {2})
  trino: replace({0}, {1}, IF({1} = '', substr({2}, 1, 0), {2}))
  examples: ["replace('aba', 'a', 'c'), replace('ab', '', 'c') => cbc | ab"]
strpos(text, text) -> integer:
  sql: strpos({0}, {1})
  examples: ["strpos('äb', 'b'), position('c' IN 'ab'), strpos('a', '') => 2 | 0 | 1"]
left(text, bigint) -> text:
  sql: left({0}, CAST({1} AS INTEGER))
  trino: substr({0}, 1, IF({1} < 0, length({0}) + {1}, {1}))
  examples: ["left('abc', 2), left('abc', -1), left('abc', 9) => ab | ab | abc"]
right(text, bigint) -> text:
  sql: right({0}, CAST({1} AS INTEGER))
  trino: substr({0}, IF({1} < 0, 1 - {1}, greatest(length({0}) - {1}, 0) + 1))
  examples: ["right('abc', 2), right('abc', -1), right('abc', 9) => bc | bc | abc"]
substring(text, bigint) -> text:
  sql: substring({0}, CAST(CASE WHEN {1} < 1 THEN 1 ELSE {1} END AS INTEGER))
  examples: ["substring('abc', 2), substring('abc' FROM -1) => bc | abc"]
substring(text, bigint, bigint) -> text:
  sql: >-
    substring({0}, CAST(CASE WHEN {1} < 1 THEN 1 ELSE {1} END AS INTEGER),
    CAST(CASE WHEN {2} < 0 OR {1} + {2} < 1 THEN 0 WHEN {1} < 1 THEN {1} + {2} - 1 ELSE {2} END AS INTEGER))
  examples: ["substring('abcd', 2, 2), substring('abcd' FROM 0 FOR 2) => bc | a"]
lpad(text, bigint, text) -> text:
  sql: >-
    CASE WHEN {2} = '' OR {1} < 0 THEN substr({0}, 1, CAST(CASE WHEN {1} < 0 THEN 0 ELSE {1} END AS INTEGER))
    ELSE lpad({0}, CAST(abs({1}) AS INTEGER), nullif({2}, '')) END
  examples: ["lpad('ä', 4, 'xy'), lpad('abc', 2), lpad('a', 3, ''), length(lpad('a', -1)) => xyxä | ab | a | 0"]
rpad(text, bigint, text) -> text:
  sql: >-
    CASE WHEN {2} = '' OR {1} < 0 THEN substr({0}, 1, CAST(CASE WHEN {1} < 0 THEN 0 ELSE {1} END AS INTEGER))
    ELSE rpad({0}, CAST(abs({1}) AS INTEGER), nullif({2}, '')) END
  examples: ["rpad('ä', 4, 'xy'), rpad('abc', 2), rpad('a', 3, ''), length(rpad('a', -1)) => äxyx | ab | a | 0"]
pad_with_zeros(text, integer) -> text:
  internal: true
  sql: lpad({0}, CAST(greatest(length({0}), {1}) AS INTEGER), '0')
  spark: ["date_format(DATE '2023-12-31' + id, 'DD'), date_format(DATE '2023-12-30' + id, 'DD') => 01 | 365"]
repeat(text, bigint) -> text:
  sql: repeat({0}, CAST({1} AS INTEGER))
  trino: rpad('', greatest({1}, 0) * length({0}), IF({0} = '', ' ', {0}))
  examples: ["repeat('ab', 2), length(repeat('a', -1)), length(repeat('', 2)) => abab | 0 | 0"]
reverse(text) -> text:
  sql: reverse({0})
  duckdb: list_aggregate(list_reverse(string_split({0}, '')), 'string_agg', '')
  examples: ["reverse('äb😀'), length(reverse('')), reverse(NULL) => 😀bä | 0 | NULL"]
translate(text, text, text) -> text:
  sql: translate({0}, {1}, {2})
  examples: ["translate('äbcb', 'äbc', 'xy'), translate('a', 'aa', 'xy') => xyy | x"]
md5(text) -> text:
  sql: md5({0})
  trino: lower(to_hex(md5(to_utf8({0}))))
  examples: ["md5('abc') => 900150983cd24fb0d6963f7d28e17f72"]
initcap(text) -> text:
  duckdb: >-
    list_aggregate(list_transform(regexp_extract_all(lower({0}), '[\pL\pN]+|[^\pL\pN]*'),
    lambda w: upper(w[1]) || w[2:]), 'string_agg', '')
  trino: regexp_replace(lower({0}), '([\p{L}\p{N}])([\p{L}\p{N}]*)', w -> upper(w[1]) || w[2])
  # PostgreSQL's own initcap finds words by the database's locale.
  postgres: >-
    (SELECT string_agg(upper(left(word[1], 1)) || substr(word[1], 2), '' ORDER BY place)
    FROM regexp_matches(lower({0}), '[[:alnum:]]+|[^[:alnum:]]*', 'g') WITH ORDINALITY AS words(word, place))
  examples: ["initcap('éA o''neil-x 1st'), length(initcap('')) => Éa O'Neil-X 1st | 0"]
initcap_after_spaces(text) -> text:
  internal: true
  duckdb: "list_aggregate(list_transform(string_split(lower({0}), ' '), lambda w: upper(w[1]) || w[2:]), 'string_agg', ' ')"
  trino: regexp_replace(lower({0}), '([^ ])([^ ]*)', w -> upper(w[1]) || w[2])
  postgres: >-
    (SELECT string_agg(upper(left(word, 1)) || substr(word, 2), ' ' ORDER BY place)
    FROM regexp_split_to_table(lower({0}), ' ') WITH ORDINALITY AS words(word, place))
  spark: ["initcap('éA  b-c'), length(initcap('')), initcap(NULL) => Éa  B-c | 0 | NULL"]

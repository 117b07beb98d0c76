lower_letters(text) -> text:
  internal: true
  sql: lower({0})
  examples: ["lower('ÄB İ ΑΣ') => äb i ασ"]
# After the text come the letters that ICU would expand, a stand-in for each, and its one capital.
upper_letters(text, text, text, text) -> text:
  internal: true
  examples: ["upper('äb'), upper('straße ẞ ᾳ') => ÄB | STRAßE ẞ ᾼ"]
lower_case(text) -> text:
  internal: true
  sql: lower(replace({0}, 'İ', 'i̇'))
  spark: ["lower('ÄB'), length(lower('İ')) => äb | 2"]
with_final_sigmas(text) -> text:
  internal: true
  spark: ["lower('ΣΟΦΟΣ Σ ΑΣ.Α ΑΣΣ.') => σοφος σ ασ.α ασς."]
# After the text come the letters that are exceptions, and what they become, parted by spaces.
upper_case(text, text, text) -> text:
  internal: true
  spark: ["upper('äb'), upper('straße ﬁx') => ÄB | STRASSE FIX"]
length(text) -> integer:
  sql: length({0})
  examples: ["length('ä😀 ') => 3"]
octet_length(text) -> integer:
  sql: octet_length({0})
  examples: ["octet_length('äb') => 3"]
ascii(text) -> integer:
  sql: ascii({0})
  examples: ["ascii('äb'), ascii('') => 228 | 0"]
character(bigint) -> text:
  internal: true
  sql: chr(CAST({0} AS INTEGER))
  examples: ["chr(228), chr(321) => ä | Ł"]
# PostgreSQL's char(n). Its padding counts in some places and not in others, so it must need none.
unpadded_char(text, integer) -> text:
  internal: true
  examples: ["upper('abc')::char(2), NULL::char(2) => AB | NULL"]
fail(text) -> text:
  internal: true
  # An engine quotes text that it cannot cast, and calls that a fault of the data.
  sql: CAST(CAST({0} AS INTEGER) AS VARCHAR)
  examples: ["chr(length('abc') + 62), chr(length(NULL)) => A | NULL"]
trim(text) -> text:
  sql: trim({0}, ' ')
  examples: ["length(trim(E' \\ta ')) => 2"]
trim(text, text) -> text:
  sql: trim({0}, {1})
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
  examples: ["replace('aba', 'a', 'c'), replace('ab', '', 'c') => cbc | ab"]
strpos(text, text) -> integer:
  sql: strpos({0}, {1})
  examples: ["strpos('äb', 'b'), position('c' IN 'ab'), strpos('a', '') => 2 | 0 | 1"]
left(text, bigint) -> text:
  sql: left({0}, CAST({1} AS INTEGER))
  examples: ["left('abc', 2), left('abc', -1), left('abc', 9) => ab | ab | abc"]
right(text, bigint) -> text:
  sql: right({0}, CAST({1} AS INTEGER))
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
  examples: ["repeat('ab', 2), length(repeat('a', -1)), length(repeat('', 2)) => abab | 0 | 0"]
reverse(text) -> text:
  sql: reverse({0})
  examples: ["reverse('äb😀'), length(reverse('')), reverse(NULL) => 😀bä | 0 | NULL"]
translate(text, text, text) -> text:
  sql: translate({0}, {1}, {2})
  examples: ["translate('äbcb', 'äbc', 'xy'), translate('a', 'aa', 'xy') => xyy | x"]
md5(text) -> text:
  sql: md5({0})
  examples: ["md5('abc') => 900150983cd24fb0d6963f7d28e17f72"]
# After the text come the letters that ICU would expand, and the one capital of each.
initcap_words(text, text, text) -> text:
  internal: true
  examples: ["initcap('éA o''neil-x 1st ßa İΣ'), length(initcap('')) => Éa O'Neil-X 1st ßa İσ | 0"]
# It takes exceptions as upper_case does.
initcap_after_spaces(text, text, text) -> text:
  internal: true
  spark: ["initcap('éA  b-c ßa ǆa İl ΑΣ'), length(initcap('')), initcap(NULL) => Éa  B-c Ssa ǅa İl Ας | 0 | NULL"]

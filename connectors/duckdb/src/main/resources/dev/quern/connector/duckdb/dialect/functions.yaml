# How DuckDB spells each entry of the function table. `standard` takes the table's own SQL.
# A function that is not listed here is refused on this engine.

# Numbers
abs(number) -> number: standard
ceil(number) -> whole: standard
ceiling(number) -> whole: standard
floor(number) -> whole: standard
trunc(number) -> whole: standard
rint(double) -> double: standard
sign(number) -> integer: standard
signum(double) -> double: standard
sqrt(double) -> double: standard
exp(double) -> double: standard
ln(double) -> double: standard
log10(double) -> double: standard
power(double, double) -> double: standard
cbrt(double) -> double: standard
degrees(double) -> double: standard
radians(double) -> double: standard
sin(double) -> double: standard
cos(double) -> double: standard
tan(double) -> double: standard
cot(double) -> double: standard
asin(double) -> double: standard
acos(double) -> double: standard
atan(double) -> double: standard
atan2(double, double) -> double: standard
random() -> double: standard
rand() -> double: standard
strict_sqrt(double) -> double: standard
strict_ln(double) -> double: standard
strict_log10(double) -> double: standard
strict_asin(double) -> double: standard
strict_acos(double) -> double: standard
printed_digits(double, double) -> double: standard
int8(integer) -> integer: standard
int16(integer) -> integer: standard
float32(double) -> double: standard
fifteen_digits(double) -> double: standard
without_type_letter(text) -> text: standard
unsized(number) -> number: standard
unsized_text(text) -> text: standard
java_notation(text) -> text: standard

# Text
lower_letters(text) -> text: standard
upper_letters(text, text, text, text) -> text: replace(upper(replace({0}, 'ß', chr(64976))), chr(64976), 'ß')
lower_case(text) -> text: standard
with_final_sigmas(text) -> text: >-
  CASE WHEN contains({0}, 'Σ') THEN regexp_replace({0},
  '([\p{Lu}\p{Ll}\p{Lt}][\p{Mn}\p{Cf}\p{Lm}\p{Sk}''’.:·]*)Σ([\p{Mn}\p{Cf}\p{Lm}\p{Sk}''’.:·]*(?:[^\p{Lu}\p{Ll}\p{Lt}\p{Mn}\p{Cf}\p{Lm}\p{Sk}''’.:·]|$))',
  '\1ς\2', 'g') ELSE {0} END
upper_case(text, text, text) -> text: >-
  CASE WHEN regexp_matches({0}, '[' || {1} || ']') THEN list_aggregate(list_transform(string_split({0}, ''),
  lambda c: coalesce(string_split({2}, ' ')[strpos({1}, c)], upper(c))), 'string_agg', '') ELSE upper({0}) END
length(text) -> integer: standard
octet_length(text) -> integer: strlen({0})
ascii(text) -> integer: standard
character(bigint) -> text: standard
unpadded_char(text, integer) -> text: >-
  CASE WHEN length(rtrim(left({0}, {1}), ' ')) = {1} THEN left({0}, {1})
  ELSE error('char(n) cannot pad text; use varchar(n) or rpad: ' || {0}) END
fail(text) -> text: CAST(error({0}) AS VARCHAR)
trim(text) -> text: standard
trim(text, text) -> text: standard
ltrim(text) -> text: standard
ltrim(text, text) -> text: standard
rtrim(text) -> text: standard
rtrim(text, text) -> text: standard
replace(text, text, text) -> text: standard
strpos(text, text) -> integer: standard
left(text, bigint) -> text: standard
right(text, bigint) -> text: standard
substring(text, bigint) -> text: standard
substring(text, bigint, bigint) -> text: standard
lpad(text, bigint, text) -> text: standard
rpad(text, bigint, text) -> text: standard
pad_with_zeros(text, integer) -> text: standard
repeat(text, bigint) -> text: standard
reverse(text) -> text: list_aggregate(list_reverse(string_split({0}, '')), 'string_agg', '')
translate(text, text, text) -> text: standard
md5(text) -> text: standard
initcap_words(text, text, text) -> text: >-
  list_aggregate(list_transform(regexp_extract_all({0}, '[\pL\pN]+|[^\pL\pN]*'),
  lambda w: CASE WHEN w[1] = 'ß' THEN 'ß' ELSE upper(w[1]) END || lower(w[2:])), 'string_agg', '')
initcap_after_spaces(text, text, text) -> text: >-
  list_aggregate(list_transform(string_split({0}, ' '), lambda w:
  coalesce(CASE WHEN w <> '' THEN string_split({2}, ' ')[strpos({1}, w[1])] END, upper(w[1]))
  || lower(replace(w[2:], 'İ', 'i̇'))), 'string_agg', ' ')

# Arrays
split_at_text(text, text) -> text_array: CASE WHEN {1} = '' THEN [{0}] ELSE string_split({0}, {1}) END
string_to_array(text, text) -> text_array: >-
  CASE WHEN {0} = '' THEN [] WHEN {0} IS NULL THEN NULL WHEN {1} = '' THEN [{0}]
  ELSE string_split({0}, coalesce({1}, '')) END
element_at(text_array, bigint) -> text: list_extract({0}, {1})
outer_elements(text_array, bigint) -> text_array: standard
cardinality(text_array) -> integer: len({0})
array_contains(text_array, text) -> boolean: (list_contains({0}, {1}) OR CASE WHEN list_count({0}) = len({0}) THEN FALSE END)
array_join(text_array, text) -> text: >-
  CASE WHEN {0} IS NOT NULL AND {1} IS NOT NULL THEN
  coalesce(list_aggregate(list_transform(list_filter({0}, lambda e: e IS NOT NULL),
  lambda e, place: CASE WHEN place = 1 THEN e ELSE {1} || e END), 'string_agg', ''), '') END
concat_arrays(text_array, text_array) -> text_array: standard
in_brackets(text_array) -> text: >-
  ('[' || CASE WHEN len({0}) = 0 THEN '' ELSE list_aggregate(list_transform({0}, lambda e: coalesce(e, 'null')), 'string_agg', ', ') END || ']')
in_braces(text_array) -> text: >-
  ('{' || CASE WHEN len({0}) = 0 THEN '' ELSE list_aggregate(list_transform({0}, lambda e: CASE
  WHEN regexp_matches(e, '(?i)^(null)?\z|[{},"\\\s\x0b]') THEN '"' || replace(replace(e, '\', '\\'), '"', '\"') || '"'
  ELSE coalesce(e, 'NULL') END), 'string_agg', ',') END || '}')

# Regular expressions
# DuckDB turns a plain expression into a LIKE, which backtracks over several stars. It leaves a group alone.
has_match(text, regex) -> boolean: regexp_matches({0}, CASE WHEN {1} LIKE '%*%*%' THEN '(' || {1} || ')' ELSE {1} END)
count_matches(text, regex) -> integer: len(regexp_extract_all({0}, {1}))
match_group(text, regex, integer) -> text: standard
match_group_or_empty(text, regex, integer) -> text: regexp_extract_all({0}, {1}, {2})[1]
match_groups(text, regex, integer) -> text_array: "list_transform(regexp_extract_all({0}, {1}, {2}), lambda g: coalesce(g, ''))"
# DuckDB's own split forgets what came before each piece, so ^ matches again. U+FDD0 is no character.
split_at_regex(text, regex) -> text_array: string_split(regexp_replace({0}, {1}, chr(64976), 'g'), chr(64976))
with_ascii_words(text, text) -> text: >-
  CASE WHEN regexp_matches({0}, '[^\x00-\x7f\p{P}\p{S}\p{Z}\p{C}]') AND regexp_matches({0}, '(' || {1} || ')')
  THEN error('The embedded engine finds word boundaries only among ASCII letters: ' || {0}) ELSE {0} END
replace_matches(text, regex, text, text) -> text: standard
# DuckDB skips an empty match right after another, so matches are marked with the noncharacters U+FDD0 to U+FDD2.
replace_empty_matches(text, regex, text, text, text, text) -> text: >-
  regexp_replace(regexp_replace(replace(replace(regexp_replace({0}, {1}, chr(64976) || '\1' || chr(64977) || {2} || chr(64978), 'g'),
  chr(64976) || chr(64977) || {4} || chr(64978), {4}), chr(64978) || chr(64976), chr(64976)),
  '\x{FDD2}' || {5}, replace({4}, '\', '\\'), 'g'), '\x{FDD0}[^\x{FDD1}]*\x{FDD1}|\x{FDD2}', '', 'g')
replace_first_match(text, regex, text, text) -> text: standard

# JSON
json_at(text, text, text, text) -> text: CAST(json_extract({0}, {1}) AS VARCHAR)
json_document(text) -> text: >-
  list_transform([{0}], lambda whole: CASE
  WHEN json_valid(whole) AND NOT regexp_matches(whole, '(?i),\s*[}\]]|(?:^|[:,\[])\s*-?(?:nan|inf)') THEN whole
  WHEN regexp_matches(whole, '^\s*[{\[]') THEN list_transform([left(whole, list_reduce(list_transform(
  regexp_extract_all(whole, '(?s)(?:[^"{}\[\]]|"(?:[^"\\]|\\.)*")*[{}\[\]]'),
  lambda part: [CASE WHEN right(part, 1) IN ('{', '[') THEN 1 ELSE -1 END, length(part)]),
  lambda seen, step: CASE WHEN seen[1] = 0 THEN seen ELSE [seen[1] + step[1], seen[2] + step[2]] END)[2])],
  lambda doc: CASE WHEN regexp_matches(doc, '(?si)^(?:[^"]|"(?:[^"\\]|\\.)*")*(?:,\s*[}\]]|nan|inf)') THEN NULL
  WHEN json_valid(doc) THEN doc
  WHEN json_valid(regexp_replace(doc, '[\x00-\x1f]', ' ', 'g')) THEN error('JSON needs its control characters escaped: ' || doc) END)[1]
  WHEN regexp_matches(whole, '^\s*"') AND json_valid(whole) THEN whole END)[1]
json_hides_key(text, text) -> boolean: standard
# $.** leaves out the root, so the document is put in an array.
json_repeats_key(text) -> boolean: >-
  list_bool_or(list_transform(json_keys(concat('[', {0}, ']'), '$.**'), lambda keys: len(keys) <> list_unique(keys)))
json_text(text) -> text: json_extract_string({0}, '$')

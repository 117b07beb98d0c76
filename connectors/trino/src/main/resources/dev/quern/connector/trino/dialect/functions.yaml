# How Trino spells each entry of the function table. `standard` takes the table's own SQL.
# A function that is not listed here is refused on this engine.

# Numbers
abs(number) -> number: standard
ceil(number) -> whole: standard
ceiling(number) -> whole: standard
floor(number) -> whole: standard
trunc(number) -> whole: truncate({0})
rint(double) -> double: IF({0} - floor({0}) = 0.5e0, 2 * round({0} / 2), round({0}))
sign(number) -> integer: standard
signum(double) -> double: sign({0})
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
# Error 7 is an invalid argument.
strict_sqrt(double) -> double: IF({0} < 0, fail(7, 'cannot take square root of a negative number'), sqrt({0}))
strict_ln(double) -> double: IF({0} <= 0, fail(7, 'cannot take logarithm of zero or a negative number'), ln({0}))
strict_log10(double) -> double: IF({0} <= 0, fail(7, 'cannot take logarithm of zero or a negative number'), log10({0}))
strict_asin(double) -> double: IF(abs({0}) > 1, fail(7, 'input is out of range'), asin({0}))
strict_acos(double) -> double: IF(abs({0}) > 1, fail(7, 'input is out of range'), acos({0}))
printed_digits(double, double) -> double: standard
int8(integer) -> integer: standard
int16(integer) -> integer: standard
float32(double) -> double: nullif(format('%s', CAST({0} AS REAL)), 'null')
fifteen_digits(double) -> double: nullif(format('%.14e', {0}), 'null')
without_type_letter(text) -> text: regexp_replace({0}, '([0-9.])[dDfF] *$', '$1')
unsized(number) -> number: standard
unsized_text(text) -> text: standard
java_notation(text) -> text: nullif(format('%s', CAST({0} AS DOUBLE)), 'null')

# Text
lower_letters(text) -> text: standard
upper_letters(text, text, text, text) -> text: upper({0})
lower_case(text) -> text: standard
with_final_sigmas(text) -> text: >-
  IF(strpos({0}, 'Σ') > 0, regexp_replace({0},
  '([\p{Lu}\p{Ll}\p{Lt}][\p{Mn}\p{Cf}\p{Lm}\p{Sk}''’.:·]*)Σ(?![\p{Mn}\p{Cf}\p{Lm}\p{Sk}''’.:·]*[\p{Lu}\p{Ll}\p{Lt}])', '$1ς'), {0})
upper_case(text, text, text) -> text: upper(regexp_replace({0}, '([' || {1} || '])', c -> split({2}, ' ')[strpos({1}, c[1])]))
length(text) -> integer: standard
octet_length(text) -> integer: length(to_utf8({0}))
ascii(text) -> integer: IF({0} = '', 0, codepoint(CAST(substr({0}, 1, 1) AS VARCHAR(1))))
character(bigint) -> text: CAST(chr({0}) AS VARCHAR)
unpadded_char(text, integer) -> text: >-
  IF(length(rtrim(substr({0}, 1, {1}), ' ')) = {1}, substr({0}, 1, {1}),
  CAST(CAST('char(n) cannot pad text; use varchar(n) or rpad: ' || {0} AS INTEGER) AS VARCHAR))
fail(text) -> text: standard
trim(text) -> text: standard
trim(text, text) -> text: standard
ltrim(text) -> text: standard
ltrim(text, text) -> text: standard
rtrim(text) -> text: standard
rtrim(text, text) -> text: standard
replace(text, text, text) -> text: replace({0}, {1}, IF({1} = '', substr({2}, 1, 0), {2}))
strpos(text, text) -> integer: standard
left(text, bigint) -> text: substr({0}, 1, IF({1} < 0, length({0}) + {1}, {1}))
right(text, bigint) -> text: substr({0}, IF({1} < 0, 1 - {1}, greatest(length({0}) - {1}, 0) + 1))
substring(text, bigint) -> text: standard
substring(text, bigint, bigint) -> text: standard
lpad(text, bigint, text) -> text: standard
rpad(text, bigint, text) -> text: standard
pad_with_zeros(text, integer) -> text: standard
repeat(text, bigint) -> text: rpad('', greatest({1}, 0) * length({0}), IF({0} = '', ' ', {0}))
reverse(text) -> text: standard
translate(text, text, text) -> text: standard
md5(text) -> text: lower(to_hex(md5(to_utf8({0}))))
initcap_words(text, text, text) -> text: regexp_replace({0}, '([\p{L}\p{N}])([\p{L}\p{N}]*)', w -> upper(w[1]) || lower(w[2]))
initcap_after_spaces(text, text, text) -> text: >-
  regexp_replace({0}, '([^ ])([^ ]*)', w ->
  coalesce(element_at(split({2}, ' '), nullif(strpos({1}, w[1]), 0)), upper(w[1])) || lower(replace(w[2], 'İ', 'i̇')))

# Arrays
split_at_text(text, text) -> text_array: IF({1} = '', ARRAY[{0}], split({0}, nullif({1}, '')))
string_to_array(text, text) -> text_array: >-
  CASE WHEN {0} = '' THEN ARRAY[] WHEN {1} IS NULL THEN regexp_extract_all({0}, '(?s).')
  WHEN {0} IS NOT NULL AND {1} = '' THEN ARRAY[{0}] ELSE split({0}, nullif({1}, '')) END
element_at(text_array, bigint) -> text: element_at({0}, nullif({1}, 0))
outer_elements(text_array, bigint) -> text_array: slice({0}, IF({1} < 0, greatest(cardinality({0}) + {1} + 1, 1), 1), abs({1}))
cardinality(text_array) -> integer: standard
array_contains(text_array, text) -> boolean: contains({0}, {1})
array_join(text_array, text) -> text: array_join({0}, {1})
concat_arrays(text_array, text_array) -> text_array: standard
in_brackets(text_array) -> text: ('[' || array_join({0}, ', ', 'null') || ']')
in_braces(text_array) -> text: >-
  ('{' || array_join(transform({0}, e -> IF(regexp_like(e, '(?i)^(null)?\z|[{},"\\ \t-\r]'),
  '"' || replace(replace(e, '\', '\\'), '"', '\"') || '"', e)), ',', 'NULL') || '}')

# Regular expressions
has_match(text, regex) -> boolean: regexp_like({0}, {1})
count_matches(text, regex) -> integer: standard
match_group(text, regex, integer) -> text: standard
match_group_or_empty(text, regex, integer) -> text: regexp_extract({0}, {1}, {2})
match_groups(text, regex, integer) -> text_array: transform(regexp_extract_all({0}, {1}, {2}), g -> coalesce(g, ''))
split_at_regex(text, regex) -> text_array: regexp_split({0}, {1})
with_ascii_words(text, text) -> text: standard
replace_matches(text, regex, text, text) -> text: regexp_replace({0}, {1}, {3})
replace_empty_matches(text, regex, text, text, text, text) -> text: regexp_replace({0}, {1}, {3})
replace_first_match(text, regex, text, text) -> text: regexp_replace({0}, '\A((?s:.*?))' || {1}, '$1' || {3})

# JSON
json_at(text, text, text, text) -> text: json_format(json_extract({0}, {2}))
json_document(text) -> text: standard
json_hides_key(text, text) -> boolean: standard
json_repeats_key(text) -> boolean: >-
  (regexp_replace({0}, '"(?:[^"\\]|\\.)*"|[^:"]+')
  <> regexp_replace(json_format(try(json_parse({0}))), '"(?:[^"\\]|\\.)*"|[^:"]+'))
json_text(text) -> text: json_extract_scalar({0}, '$')

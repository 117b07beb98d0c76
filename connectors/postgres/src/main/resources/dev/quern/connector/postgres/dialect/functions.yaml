# How PostgreSQL spells each entry of the function table. `standard` takes the table's own SQL.
# A function that is not listed here is refused on this engine.

# Numbers
abs(number) -> number: standard
ceil(number) -> whole: standard
ceiling(number) -> whole: standard
floor(number) -> whole: standard
trunc(number) -> whole: standard
rint(double) -> double: round({0})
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
int8(integer) -> integer: (CAST({0} * 256 AS SMALLINT) / 256)
int16(integer) -> integer: standard
float32(double) -> double: standard
fifteen_digits(double) -> double: CAST({0} AS NUMERIC)
without_type_letter(text) -> text: standard
unsized(number) -> number: standard
unsized_text(text) -> text: standard
java_notation(text) -> text: standard

# Text
# ICU decides what a letter is, and not the database's locale.
lower_letters(text) -> text: (lower(replace(replace({0}, 'İ', 'i'), 'Σ', 'σ') COLLATE "und-x-icu") COLLATE "default")
upper_letters(text, text, text, text) -> text: >-
  (CASE WHEN {0} ~ ('[' || {1} || ']') THEN translate(upper(translate({0}, {1}, {2}) COLLATE "und-x-icu"), {2}, {3})
  ELSE upper({0} COLLATE "und-x-icu") END COLLATE "default")
lower_case(text) -> text: (lower({0} COLLATE "und-x-icu") COLLATE "default")
with_final_sigmas(text) -> text: "{0}"
upper_case(text, text, text) -> text: (upper({0} COLLATE "und-x-icu") COLLATE "default")
length(text) -> integer: standard
octet_length(text) -> integer: standard
ascii(text) -> integer: standard
character(bigint) -> text: standard
unpadded_char(text, integer) -> text: >-
  CASE WHEN length(rtrim(left({0}, {1}))) = {1} THEN left({0}, {1})
  ELSE CAST(CAST('char(n) cannot pad text; use varchar(n) or rpad: ' || {0} AS INTEGER) AS TEXT) END
fail(text) -> text: standard
trim(text) -> text: btrim({0})
trim(text, text) -> text: btrim({0}, {1})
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
reverse(text) -> text: standard
translate(text, text, text) -> text: standard
md5(text) -> text: standard
# PostgreSQL's own initcap finds words by the database's locale.
initcap_words(text, text, text) -> text: >-
  ((SELECT string_agg(CASE WHEN strpos({1}, left(word[1], 1)) > 0 THEN translate(left(word[1], 1), {1}, {2}) ELSE upper(left(word[1], 1)) END
  || lower(translate(substr(word[1], 2), 'İΣ', 'iσ')), '' ORDER BY place)
  FROM regexp_matches({0} COLLATE "und-x-icu", '[[:alnum:]]+|[^[:alnum:]]*', 'g') WITH ORDINALITY AS words(word, place)) COLLATE "default")
initcap_after_spaces(text, text, text) -> text: >-
  ((SELECT string_agg(initcap(left(word, 1)) || substr(lower(word), length(lower(left(word, 1))) + 1), ' ' ORDER BY place)
  FROM regexp_split_to_table({0} COLLATE "und-x-icu", ' ') WITH ORDINALITY AS words(word, place)) COLLATE "default")

# Arrays
split_at_text(text, text) -> text_array: CASE WHEN {0} = '' THEN ARRAY[''] ELSE string_to_array({0}, {1}) END
string_to_array(text, text) -> text_array: string_to_array({0}, {1})
element_at(text_array, bigint) -> text: ({0})[CASE WHEN {1} < 0 THEN cardinality({0}) + {1} + 1 ELSE {1} END]
outer_elements(text_array, bigint) -> text_array: standard
cardinality(text_array) -> integer: standard
array_contains(text_array, text) -> boolean: ({1} = ANY ({0}))
array_join(text_array, text) -> text: array_to_string({0}, {1})
concat_arrays(text_array, text_array) -> text_array: standard
in_brackets(text_array) -> text: ('[' || array_to_string({0}, ', ', 'null') || ']')
in_braces(text_array) -> text: CAST({0} AS TEXT)

# Regular expressions
has_match(text, regex) -> boolean: ({0} ~ {1})
count_matches(text, regex) -> integer: standard
match_group(text, regex, integer) -> text: nullif((regexp_match({0}, {1}))[{2}], '')
match_group_or_empty(text, regex, integer) -> text: (regexp_match({0}, {1}))[{2}]
match_groups(text, regex, integer) -> text_array: >-
  CASE WHEN {0} IS NOT NULL THEN ARRAY(SELECT coalesce(found[{2}], '')
  FROM regexp_matches({0}, {1}, 'g') WITH ORDINALITY AS matches(found, place) ORDER BY place) END
split_at_regex(text, regex) -> text_array: regexp_split_to_array({0}, {1})
with_ascii_words(text, text) -> text: standard
replace_matches(text, regex, text, text) -> text: standard
replace_empty_matches(text, regex, text, text, text, text) -> text: regexp_replace({0}, {1}, {2}, 'g')
replace_first_match(text, regex, text, text) -> text: standard

# JSON
json_at(text, text, text, text) -> text: >-
  regexp_replace(CAST(CAST({0} AS json) #> CAST({3} AS text[]) AS text), '("(?:[^"\\]|\\.)*")|\s+', '\1', 'g')
json_document(text) -> text: standard
# PostgreSQL takes the last of a repeated key. As jsonb such text has fewer colons.
json_hides_key(text, text) -> boolean: >-
  ({0} ~ {1} AND regexp_replace({0}, '"(?:[^"\\]|\\.)*"|[^:"]+', '', 'g')
  <> regexp_replace(CAST(CAST({0} AS jsonb) AS text), '"(?:[^"\\]|\\.)*"|[^:"]+', '', 'g'))
json_repeats_key(text) -> boolean: >-
  (regexp_replace({0}, '"(?:[^"\\]|\\.)*"|[^:"]+', '', 'g')
  <> regexp_replace(CAST(CAST({0} AS jsonb) AS text), '"(?:[^"\\]|\\.)*"|[^:"]+', '', 'g'))
json_text(text) -> text: "(CAST({0} AS json) #>> '{}')"

split_at_text(text, text) -> text_array:
  internal: true
  spark: ["size(split('a,,', ',')), size(split('', ',')), split_part('ab', '', 1) => 3 | 1 | ab"]
string_to_array(text, text) -> text_array:
  examples:
    - "(string_to_array('a,b', ','))[2], cardinality(string_to_array('', ',')), (string_to_array('ab', NULL))[2] => b | 0 | b"
element_at(text_array, bigint) -> text:
  spark: ["element_at(split('a,b', ','), -1), element_at(split('a,b', ','), 3) => b | NULL"]
outer_elements(text_array, bigint) -> text_array:
  internal: true
  sql: >-
    ({0})[CASE WHEN {1} < 0 THEN greatest(array_length({0}, 1) + {1} + 1, 1) ELSE 1 END
    : CASE WHEN {1} < 0 THEN array_length({0}, 1) ELSE {1} END]
  spark: ["substring_index('a.b.c', '.', -2), substring_index('a.b', '.', -9), length(substring_index('a.b', '.', 0)) => b.c | a.b | 0"]
cardinality(text_array) -> integer:
  sql: cardinality({0})
  examples: ["cardinality(split('a b', ' ')) => 2"]
array_contains(text_array, text) -> boolean:
  spark: ["array_contains(split('a b', ' '), 'b'), array_contains(split('a b', ' '), 'c') => true | false"]
array_join(text_array, text) -> text:
  spark: ["array_join(split('a b', ' '), '+') => a+b"]
concat_arrays(text_array, text_array) -> text_array:
  internal: true
  sql: coalesce({0} || {1}, {0}, {1})
  examples: ["string_to_array('a b', ' ') || string_to_array('c', ' ') || string_to_array(NULL, ' ') => [a, b, c]"]
in_brackets(text_array) -> text:
  internal: true
  spark: ["string(split('b;;a b', ';')), string(regexp_extract_all('a', '(b)')) => [b, , a b] | []"]
in_braces(text_array) -> text:
  internal: true
  examples: ['string_to_array(''b;;a b;null;"'', '';'')::text, string_to_array(left(''a'', 0), '';'')::text => {b,"","a b","null","\""} | {}']

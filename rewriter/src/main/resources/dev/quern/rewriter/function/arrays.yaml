split_at_text(text, text) -> text_array:
  internal: true
  duckdb: CASE WHEN {1} = '' THEN [{0}] ELSE string_split({0}, {1}) END
  trino: IF({1} = '', ARRAY[{0}], split({0}, nullif({1}, '')))
  postgres: CASE WHEN {0} = '' THEN ARRAY[''] ELSE string_to_array({0}, {1}) END
  spark: ["size(split('a,,', ',')), size(split('', ',')), split_part('ab', '', 1) => 3 | 1 | ab"]
string_to_array(text, text) -> text_array:
  duckdb: >-
    CASE WHEN {0} = '' THEN [] WHEN {0} IS NULL THEN NULL WHEN {1} = '' THEN [{0}]
    ELSE string_split({0}, coalesce({1}, '')) END
  trino: >-
    CASE WHEN {0} = '' THEN ARRAY[] WHEN {1} IS NULL THEN regexp_extract_all({0}, '(?s).')
    WHEN {0} IS NOT NULL AND {1} = '' THEN ARRAY[{0}] ELSE split({0}, nullif({1}, '')) END
  postgres: string_to_array({0}, {1})
  examples:
    - "(string_to_array('a,b', ','))[2], cardinality(string_to_array('', ',')), (string_to_array('ab', NULL))[2] => b | 0 | b"
element_at(text_array, bigint) -> text:
  duckdb: list_extract({0}, {1})
  trino: element_at({0}, nullif({1}, 0))
  postgres: ({0})[CASE WHEN {1} < 0 THEN cardinality({0}) + {1} + 1 ELSE {1} END]
  spark: ["element_at(split('a,b', ','), -1), element_at(split('a,b', ','), 3) => b | NULL"]
outer_elements(text_array, bigint) -> text_array:
  internal: true
  sql: >-
    ({0})[CASE WHEN {1} < 0 THEN greatest(array_length({0}, 1) + {1} + 1, 1) ELSE 1 END
    : CASE WHEN {1} < 0 THEN array_length({0}, 1) ELSE {1} END]
  trino: slice({0}, IF({1} < 0, greatest(cardinality({0}) + {1} + 1, 1), 1), abs({1}))
  spark: ["substring_index('a.b.c', '.', -2), substring_index('a.b', '.', -9), length(substring_index('a.b', '.', 0)) => b.c | a.b | 0"]
cardinality(text_array) -> integer:
  sql: cardinality({0})
  duckdb: len({0})
  examples: ["cardinality(split('a b', ' ')) => 2"]
array_contains(text_array, text) -> boolean:
  duckdb: (list_contains({0}, {1}) OR CASE WHEN list_count({0}) = len({0}) THEN FALSE END)
  trino: contains({0}, {1})
  postgres: ({1} = ANY ({0}))
  spark: ["array_contains(split('a b', ' '), 'b'), array_contains(split('a b', ' '), 'c') => true | false"]
array_join(text_array, text) -> text:
  duckdb: >-
    CASE WHEN {0} IS NOT NULL AND {1} IS NOT NULL THEN
    coalesce(list_aggregate(list_transform(list_filter({0}, lambda e: e IS NOT NULL),
    lambda e, place: CASE WHEN place = 1 THEN e ELSE {1} || e END), 'string_agg', ''), '') END
  trino: array_join({0}, {1})
  postgres: array_to_string({0}, {1})
  spark: ["array_join(split('a b', ' '), '+') => a+b"]
concat_arrays(text_array, text_array) -> text_array:
  internal: true
  sql: coalesce({0} || {1}, {0}, {1})
  examples: ["string_to_array('a b', ' ') || string_to_array('c', ' ') || string_to_array(NULL, ' ') => [a, b, c]"]
in_brackets(text_array) -> text:
  internal: true
  duckdb: >-
    ('[' || CASE WHEN len({0}) = 0 THEN '' ELSE list_aggregate(list_transform({0}, lambda e: coalesce(e, 'null')), 'string_agg', ', ') END || ']')
  trino: ('[' || array_join({0}, ', ', 'null') || ']')
  postgres: ('[' || array_to_string({0}, ', ', 'null') || ']')
  spark: ["string(split('b;;a b', ';')), string(regexp_extract_all('a', '(b)')) => [b, , a b] | []"]
in_braces(text_array) -> text:
  internal: true
  duckdb: >-
    ('{' || CASE WHEN len({0}) = 0 THEN '' ELSE list_aggregate(list_transform({0}, lambda e: CASE
    WHEN regexp_matches(e, '(?i)^(null)?\z|[{},"\\\s\x0b]') THEN '"' || replace(replace(e, '\', '\\'), '"', '\"') || '"'
    ELSE coalesce(e, 'NULL') END), 'string_agg', ',') END || '}')
  trino: >-
    ('{' || array_join(transform({0}, e -> IF(regexp_like(e, '(?i)^(null)?\z|[{},"\\ \t-\r]'),
    '"' || replace(replace(e, '\', '\\'), '"', '\"') || '"', e)), ',', 'NULL') || '}')
  postgres: CAST({0} AS TEXT)
  examples: ['string_to_array(''b;;a b;null;"'', '';'')::text, string_to_array(left(''a'', 0), '';'')::text => {b,"","a b","null","\""} | {}']

has_match(text, regex) -> boolean:
  internal: true
  duckdb: regexp_matches({0}, {1})
  trino: regexp_like({0}, {1})
  postgres: ({0} ~ {1})
  examples: ['''ab'' ~ ''^a'', ''ab'' ~* ''B$'', ''ab'' !~ ''B'', ''a b'' ~ ''\yb'', ''a1'' ~ ''[[:digit:]]'' => true | true | true | true | true']
count_matches(text, regex) -> integer:
  internal: true
  sql: regexp_count({0}, {1})
  duckdb: len(regexp_extract_all({0}, {1}))
  examples: ["regexp_count('a1b22', '[0-9]+') => 2"]
match_group(text, regex, integer) -> text:
  internal: true
  sql: nullif(regexp_extract({0}, {1}, {2}), '')
  postgres: nullif((regexp_match({0}, {1}))[{2}], '')
  examples: ["regexp_substr('a12b', '[0-9]+'), regexp_substr('a', 'b') => 12 | NULL"]
# Unlike the last, it tells a group that matched empty text from one that took no part.
match_group_or_empty(text, regex, integer) -> text:
  internal: true
  duckdb: regexp_extract_all({0}, {1}, {2})[1]
  trino: regexp_extract({0}, {1}, {2})
  postgres: (regexp_match({0}, {1}))[{2}]
  examples: ["substring('ab' FROM 'a(x)?'), length(substring('ab' FROM 'a(x?)')), substring('ab' FROM 'x') => NULL | 0 | NULL"]
match_groups(text, regex, integer) -> text_array:
  internal: true
  duckdb: "list_transform(regexp_extract_all({0}, {1}, {2}), lambda g: coalesce(g, ''))"
  trino: transform(regexp_extract_all({0}, {1}, {2}), g -> coalesce(g, ''))
  postgres: >-
    CASE WHEN {0} IS NOT NULL THEN ARRAY(SELECT coalesce(found[{2}], '')
    FROM regexp_matches({0}, {1}, 'g') WITH ORDINALITY AS matches(found, place) ORDER BY place) END
  spark:
    - "array_join(regexp_extract_all('a1b22c', '[a-z]([0-9]+)?'), '+'), size(regexp_extract_all('a', '(b)')) => 1+22+ | 0"
    - "regexp_instr('ab12', '[0-9]+'), regexp_instr('ab', '[0-9]') => 3 | 0"
split_at_matches(text, regex) -> text_array:
  internal: true
  sql: regexp_split_to_array({0}, {1})
  trino: regexp_split({0}, {1})
  spark: ["array_join(split('1a22b3', '[0-9]+'), '+') => +a+b+"]
# The replacement comes twice: with its groups as \1, and as $1.
replace_matches(text, regex, text, text) -> text:
  internal: true
  sql: regexp_replace({0}, {1}, {2}, 'g')
  trino: regexp_replace({0}, {1}, {3})
  examples: ["regexp_replace('aAb', '(a)', '\\10$', 'gi') => a0$A0$b"]
replace_first_match(text, regex, text, text) -> text:
  internal: true
  sql: regexp_replace({0}, {1}, {2})
  trino: regexp_replace({0}, '\A((?s:.*?))' || {1}, '$1' || {3})
  examples: ["regexp_replace('baa', 'a', '1[\\&]') => b1[a]a"]

# DuckDB turns a plain expression into a LIKE, which backtracks over several stars. It leaves a group alone.
has_match(text, regex) -> boolean:
  internal: true
  duckdb: regexp_matches({0}, CASE WHEN {1} LIKE '%*%*%' THEN '(' || {1} || ')' ELSE {1} END)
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
# DuckDB's own split forgets what came before each piece, so ^ matches again. U+FDD0 is no character.
split_at_regex(text, regex) -> text_array:
  internal: true
  duckdb: string_split(regexp_replace({0}, {1}, chr(64976), 'g'), chr(64976))
  trino: regexp_split({0}, {1})
  postgres: regexp_split_to_array({0}, {1})
  spark: ["array_join(split('1a22b3', '[0-9]+'), '+'), array_join(split('ab', '^.'), '+') => +a+b+ | +b"]
# The text, unless a word boundary is in doubt: it has a letter beyond ASCII, and matches but for boundaries.
# Only DuckDB reads the expression.
with_ascii_words(text, text) -> text:
  internal: true
  sql: "{0}"
  duckdb: >-
    CASE WHEN regexp_matches({0}, '[^\x00-\x7f\p{P}\p{S}\p{Z}\p{C}]') AND regexp_matches({0}, '(' || {1} || ')')
    THEN error('The embedded engine finds word boundaries only among ASCII letters: ' || {0}) ELSE {0} END
  examples: ["regexp_replace('a cat – cats', '\\ycat\\y', 'dog', 'g'), regexp_replace('é', '\\ycat', '') => a dog – cats | é"]
# The replacement comes twice: with its groups as \1, and as $1.
replace_matches(text, regex, text, text) -> text:
  internal: true
  sql: regexp_replace({0}, {1}, {2}, 'g')
  trino: regexp_replace({0}, {1}, {3})
  examples: ["regexp_replace('aAb', '(a)', '\\10$', 'gi') => a0$A0$b"]
# Also the replacement of an empty match, and what must follow for one to come right after another
# match. DuckDB skips such a one, so its matches are marked with the noncharacters U+FDD0 to U+FDD2.
replace_empty_matches(text, regex, text, text, text, text) -> text:
  internal: true
  duckdb: >-
    regexp_replace(regexp_replace(replace(replace(regexp_replace({0}, {1}, chr(64976) || '\1' || chr(64977) || {2} || chr(64978), 'g'),
    chr(64976) || chr(64977) || {4} || chr(64978), {4}), chr(64978) || chr(64976), chr(64976)),
    '\x{FDD2}' || {5}, replace({4}, '\', '\\'), 'g'), '\x{FDD0}[^\x{FDD1}]*\x{FDD1}|\x{FDD2}', '', 'g')
  trino: regexp_replace({0}, {1}, {3})
  postgres: regexp_replace({0}, {1}, {2}, 'g')
  examples: ["regexp_replace('ab', '.*', 'x', 'g'), regexp_replace('abbc', 'b*', '<\\&>', 'g'), regexp_replace('a b ', ' *$', '.', 'g') => xx | <>a<bb><>c<> | a b.."]
replace_first_match(text, regex, text, text) -> text:
  internal: true
  sql: regexp_replace({0}, {1}, {2})
  trino: regexp_replace({0}, '\A((?s:.*?))' || {1}, '$1' || {3})
  examples: ["regexp_replace('baa', 'a', '1[\\&]') => b1[a]a"]

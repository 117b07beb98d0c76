has_match(text, regex) -> boolean:
  internal: true
  examples: ['''ab'' ~ ''^a'', ''ab'' ~* ''B$'', ''ab'' !~ ''B'', ''a b'' ~ ''\yb'', ''a1'' ~ ''[[:digit:]]'' => true | true | true | true | true']
count_matches(text, regex) -> integer:
  internal: true
  sql: regexp_count({0}, {1})
  examples: ["regexp_count('a1b22', '[0-9]+') => 2"]
match_group(text, regex, integer) -> text:
  internal: true
  sql: nullif(regexp_extract({0}, {1}, {2}), '')
  examples: ["regexp_substr('a12b', '[0-9]+'), regexp_substr('a', 'b') => 12 | NULL"]
# Unlike the last, it tells a group that matched empty text from one that took no part.
match_group_or_empty(text, regex, integer) -> text:
  internal: true
  examples: ["substring('ab' FROM 'a(x)?'), length(substring('ab' FROM 'a(x?)')), substring('ab' FROM 'x') => NULL | 0 | NULL"]
match_groups(text, regex, integer) -> text_array:
  internal: true
  spark:
    - "array_join(regexp_extract_all('a1b22c', '[a-z]([0-9]+)?'), '+'), size(regexp_extract_all('a', '(b)')) => 1+22+ | 0"
    - "regexp_instr('ab12', '[0-9]+'), regexp_instr('ab', '[0-9]') => 3 | 0"
split_at_regex(text, regex) -> text_array:
  internal: true
  spark: ["array_join(split('1a22b3', '[0-9]+'), '+'), array_join(split('ab', '^.'), '+') => +a+b+ | +b"]
# The text, unless a word boundary is in doubt: it has a letter beyond ASCII, and matches but for boundaries.
# Only an engine whose boundaries know no other letters reads the expression.
with_ascii_words(text, text) -> text:
  internal: true
  sql: "{0}"
  examples: ["regexp_replace('a cat – cats', '\\ycat\\y', 'dog', 'g'), regexp_replace('é', '\\ycat', '') => a dog – cats | é"]
# The replacement comes twice: with its groups as \1, and as $1.
replace_matches(text, regex, text, text) -> text:
  internal: true
  sql: regexp_replace({0}, {1}, {2}, 'g')
  examples: ["regexp_replace('aAb', '(a)', '\\10$', 'gi') => a0$A0$b"]
# Also the replacement of an empty match, and what must follow for one to come right after another
# match.
replace_empty_matches(text, regex, text, text, text, text) -> text:
  internal: true
  examples: ["regexp_replace('ab', '.*', 'x', 'g'), regexp_replace('abbc', 'b*', '<\\&>', 'g'), regexp_replace('a b ', ' *$', '.', 'g') => xx | <>a<bb><>c<> | a b.."]
replace_first_match(text, regex, text, text) -> text:
  internal: true
  sql: regexp_replace({0}, {1}, {2})
  examples: ["regexp_replace('baa', 'a', '1[\\&]') => b1[a]a"]

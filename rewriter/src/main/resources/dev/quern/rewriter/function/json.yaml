# The JSON at a path, without spaces. The path is given for DuckDB, Trino and PostgreSQL in turn.
json_at(text, text, text, text) -> text:
  internal: true
  duckdb: CAST(json_extract({0}, {1}) AS VARCHAR)
  trino: json_format(json_extract({0}, {2}))
  postgres: >-
    regexp_replace(CAST(CAST({0} AS json) #> CAST({3} AS text[]) AS text), '("(?:[^"\\]|\\.)*")|\s+', '\1', 'g')
  spark:
    - >-
      get_json_object(substr('{"b": {"c": "x y", "d": [1, 2.0, {"e": null}]}}', id), '$.b') => {"c":"x y","d":[1,2.0,{"e":null}]}
    - >-
      get_json_object(substr('{"a b": [1.50, true]}', id), "$['a b'][0]"), get_json_object(substr('{"a": [1, true]}', id), '$.a[1]') => 1.5 | true
    - >-
      get_json_object(substr('{"a": 1}', id), '$.A'), get_json_object(substr('{"a": 1}', id), '$.a.b') => NULL | NULL
    - >-
      get_json_object(substr('[12345678901234567890123]', id), '$[0]') => 12345678901234567890123
# The document that Spark reads in a text. It ends at the bracket that closes the first, and has no trailing comma, NaN or infinity.
json_document(text) -> text:
  internal: true
  sql: "{0}"
  duckdb: >-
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
  spark:
    - >-
      get_json_object(substr('{"a": "x,}", "b": ":nan"}', id), '$.a') => x,}
    - >-
      get_json_object(get_json_object(substr('{"a": {"b": 3}}', id), '$.a'), '$.b') => 3
# Of a repeated key Spark takes the first, and PostgreSQL the last. As jsonb such text has fewer colons.
# That check is slow, so only text that the pattern finds gets it.
json_hides_key(text, text) -> boolean:
  internal: true
  sql: "FALSE"
  postgres: >-
    ({0} ~ {1} AND regexp_replace({0}, '"(?:[^"\\]|\\.)*"|[^:"]+', '', 'g')
    <> regexp_replace(CAST(CAST({0} AS jsonb) AS text), '"(?:[^"\\]|\\.)*"|[^:"]+', '', 'g'))
  spark:
    - >-
      get_json_object(substr('{"b": {"a": "x:"}, "a": 2}', id), '$.a') => 2
json_text(text) -> text:
  internal: true
  duckdb: json_extract_string({0}, '$')
  trino: json_extract_scalar({0}, '$')
  postgres: "(CAST({0} AS json) #>> '{}')"
  spark:
    - >-
      get_json_object(substr('{"s": "\\u00e9:1.50,"}', id), '$.s'), get_json_object(substr('{"s": null}', id), '$.s') => é:1.50, | NULL

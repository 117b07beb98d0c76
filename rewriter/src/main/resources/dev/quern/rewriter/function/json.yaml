# The JSON at a path, without spaces. The path is given for DuckDB, Trino and PostgreSQL in turn.
json_at(text, text, text, text) -> text:
  internal: true
  duckdb: CAST(json_extract(CASE WHEN json_valid({0}) THEN {0} END, {1}) AS VARCHAR)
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
json_text(text) -> text:
  internal: true
  duckdb: json_extract_string({0}, '$')
  trino: json_extract_scalar({0}, '$')
  postgres: "(CAST({0} AS json) #>> '{}')"
  spark:
    - >-
      get_json_object(substr('{"s": "\\u00e9:1.50,"}', id), '$.s'), get_json_object(substr('{"s": null}', id), '$.s') => é:1.50, | NULL

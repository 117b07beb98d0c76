# The JSON at a path, without spaces. The path comes in three notations: $."a"[0], $["a"][0] and {"a",0}.
json_at(text, text, text, text) -> text:
  internal: true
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
  spark:
    - >-
      get_json_object(substr('{"a": "x,}", "b": ":nan"}', id), '$.a') => x,}
    - >-
      get_json_object(get_json_object(substr('{"a": {"b": 3}}', id), '$.a'), '$.b') => 3
# Whether the engine would read another value of a repeated key than the first, which Spark takes.
# The pattern finds the texts that need the check.
json_hides_key(text, text) -> boolean:
  internal: true
  sql: "FALSE"
  spark:
    - >-
      get_json_object(substr('{"b": {"a": "x:"}, "a": 2}', id), '$.a') => 2
# Whether any object in a document has a key twice.
json_repeats_key(text) -> boolean:
  internal: true
  spark:
    - >-
      try_variant_get(try_parse_json(substr('{"a": 1, "b": [{"c": 1, "c": 2}]}', id)), '$.a', 'int') => NULL
    - >-
      try_variant_get(try_parse_json(substr('{"a": 1, "b": [{"a": "x:"}, {"a": null}]}', id)), '$.a', 'int') => 1
json_text(text) -> text:
  internal: true
  spark:
    - >-
      get_json_object(substr('{"s": "\\u00e9:1.50,"}', id), '$.s'), get_json_object(substr('{"s": null}', id), '$.s') => é:1.50, | NULL

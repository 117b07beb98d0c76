package dev.quern.model.yaml;

import dev.quern.model.view.ParameterDefinition;
import dev.quern.model.view.Snippet;
import java.util.List;
import java.util.Optional;

/** Reads a view's {@code parameters}. */
final class ParameterReader {
  private static final AllowedKeys PARAMETER =
      AllowedKeys.of("a parameter", "name", "data_type", "default");

  private ParameterReader() {}

  static List<ParameterDefinition> of(YamlMapping view) {
    UniqueNames names = new UniqueNames();
    return view.each("parameters", PARAMETER, entry -> parameter(entry, names));
  }

  private static Optional<ParameterDefinition> parameter(YamlMapping entry, UniqueNames names) {
    Optional<Snippet> name = entry.uniqueName(names);
    Snippet type =
        entry.require("data_type").flatMap(YamlValue::snippet).orElseGet(entry::unreadable);
    Snippet fallback = entry.given("default").map(value -> constant(value, entry)).orElse(null);
    return name.map(found -> new ParameterDefinition(found, type, fallback));
  }

  /** YAML's null and its empty text are values here, and become those of SQL. */
  private static Snippet constant(YamlValue value, YamlMapping entry) {
    if (value.tree().isNull()) {
      return new Snippet("NULL", entry.unreadable().location());
    }
    return value.tree() instanceof YamlNode.Scalar scalar && scalar.text().isEmpty()
        ? new Snippet("''", entry.unreadable().location())
        : value.sql().orElseGet(entry::unreadable);
  }
}

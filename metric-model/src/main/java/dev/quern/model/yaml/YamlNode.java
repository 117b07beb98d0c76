package dev.quern.model.yaml;

import java.util.List;
import java.util.Map;

/** A YAML value with its aliases and merge keys resolved, and its scalars left as text. */
sealed interface YamlNode {
  int line();

  /** Returns whether the value is left out, or is YAML's null. */
  default boolean isNull() {
    return this instanceof Scalar scalar
        && scalar.style() != Style.QUOTED
        && scalar.text().matches("|~|null|Null|NULL");
  }

  /** How a scalar was written. Block scalars count as quoted. */
  enum Style {
    PLAIN,
    PLAIN_BEFORE_COMMENT,
    QUOTED
  }

  record Scalar(int line, String text, Style style) implements YamlNode {}

  record Sequence(int line, List<YamlNode> items) implements YamlNode {}

  record Mapping(int line, Map<String, Entry> entries) implements YamlNode {}

  /** A mapping's value, with the line of its key. */
  record Entry(int line, YamlNode value) {}
}

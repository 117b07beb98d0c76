package dev.quern.model.table;

import java.util.List;
import java.util.Locale;

/** The name of a source table, in lower case since names ignore case. */
public record TableName(List<String> parts) {
  public TableName {
    parts = parts.stream().map(part -> part.toLowerCase(Locale.ROOT)).toList();
  }

  public static TableName of(String... parts) {
    return new TableName(List.of(parts));
  }

  /** Returns the name without its schema and catalog. */
  public String lastPart() {
    return parts.get(parts.size() - 1);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}

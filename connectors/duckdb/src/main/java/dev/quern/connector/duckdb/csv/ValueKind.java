package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.config.FileOptions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of value other than text. Some have two notations, the commoner one listed first. */
enum ValueKind {
  NUMBER("a number", "'decimal' to '.' or ','"),
  DATE("a date", "'date_format', such as dd/MM/yyyy, or 'timestamp_format'"),
  BOOLEAN("true or false", "its type under 'columns'");

  final String noun;
  final String option;

  ValueKind(String noun, String option) {
    this.noun = noun;
    this.option = option;
  }

  static Optional<ValueKind> of(DataType type) {
    if (type.isNumber()) {
      return Optional.of(NUMBER);
    }
    if (type.isTemporal()) {
      return Optional.of(DATE);
    }
    return type.equals(DataType.BOOLEAN) ? Optional.of(BOOLEAN) : Optional.empty();
  }

  List<Notation> notations(FileOptions options) {
    return switch (this) {
      case NUMBER -> NumberNotation.allowedBy(options);
      case DATE -> DateNotation.allowedBy(options);
      case BOOLEAN ->
          List.of(
              value ->
                  value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false") ? value : null);
    };
  }

  /** Whether a value is a number, a date or a boolean in any notation that needs no option. */
  static boolean isTyped(String value) {
    return !value.isEmpty()
        && !CellTypes.isNonFinite(value)
        && Stream.of(values())
            .flatMap(kind -> kind.notations(FileOptions.NONE).stream())
            .anyMatch(notation -> notation.standardize(value) != null);
  }
}

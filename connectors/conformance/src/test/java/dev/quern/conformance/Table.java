package dev.quern.conformance;

import static java.util.stream.Collectors.joining;

import dev.quern.conformance.evaluator.Row;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table that is held both in memory and on an engine. Columns are written as "name TYPE". */
record Table(String name, List<String> columns, List<List<@Nullable Object>> values) {
  /** Returns the rows, with the alias and a dot before each column's name. */
  List<Row> as(String alias) {
    List<Row> rows = new ArrayList<>();
    for (List<@Nullable Object> each : values) {
      Row row = Row.EMPTY;
      for (int i = 0; i < columns.size(); i++) {
        row = row.with(alias + "." + columns.get(i).split(" ", 2)[0], each.get(i));
      }
      rows.add(row);
    }
    return rows;
  }

  void createOn(ScriptEngine engine) throws Exception {
    engine.createTable(
        name,
        "(" + String.join(", ", columns) + ")",
        values.stream()
            .map(row -> row.stream().map(Table::literal).collect(joining(", ", "(", ")")))
            .collect(joining(", ")));
  }

  static String literal(@Nullable Object value) {
    if (value instanceof LocalDateTime time) {
      return "TIMESTAMP '%1$tF %1$tT'".formatted(time);
    }
    if (value instanceof ZonedDateTime time) {
      return "TIMESTAMP WITH TIME ZONE '%1$tF %1$tT+00:00'"
          .formatted(time.withZoneSameInstant(ZoneOffset.UTC));
    }
    if (value instanceof LocalDate) {
      return "DATE '" + value + "'";
    }
    return value instanceof String ? "'" + value + "'" : Objects.toString(value, "NULL");
  }
}

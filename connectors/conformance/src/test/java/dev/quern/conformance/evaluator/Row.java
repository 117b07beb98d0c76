package dev.quern.conformance.evaluator;

import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values by column name. A column that is absent is NULL. */
public record Row(Map<String, Object> columns) {
  /** The column that holds a fact's time, from which all its date dimensions are computed. */
  public static final String TIME = "time";

  public static final Row EMPTY = new Row(Map.of());

  public @Nullable Object get(String column) {
    return columns.get(column);
  }

  public @Nullable Double number(String column) {
    return get(column) instanceof Number number ? number.doubleValue() : null;
  }

  public @Nullable LocalDateTime time() {
    return (LocalDateTime) get(TIME);
  }

  public Row with(String column, @Nullable Object value) {
    return value == null ? this : with(new Row(Map.of(column, value)));
  }

  public Row with(Row other) {
    Map<String, Object> all = new HashMap<>(columns);
    all.putAll(other.columns);
    return new Row(all);
  }

  /** Returns this row joined to each row of a table that it matches. NULL matches nothing. */
  public List<Row> join(String column, List<Row> table, String theirs) {
    Object key = get(column);
    return table.stream()
        .filter(other -> key != null && key.equals(other.get(theirs)))
        .map(this::with)
        .toList();
  }

  /** Makes a left join to a table in which the key is unique. */
  public Row lookUp(String column, List<Row> table, String theirs) {
    return join(column, table, theirs).stream().findFirst().orElse(this);
  }
}

package dev.quern.conformance.evaluator;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value of each row, with the SQL by which a query names it. {@code parent} is the finer
 * dimension that it is computed from, by an expression or by a join.
 */
public record Dimension(
    String sql, Kind kind, @Nullable Dimension parent, Function<Row, @Nullable Object> value) {
  /** A time's values are stretches of the timeline. A calendar's flag is not one, for it recurs. */
  public enum Kind {
    TIME,
    OTHER
  }

  public static Dimension column(String sql, String column) {
    return new Dimension(sql, Kind.OTHER, null, row -> row.get(column));
  }

  /** Returns a dimension that is computed from this one, and is NULL where this one is. */
  public <T> Dimension derive(String name, Class<T> type, Function<T, @Nullable Object> function) {
    return new Dimension(
        name,
        kind,
        this,
        row -> Optional.ofNullable(of(row)).map(type::cast).map(function).orElse(null));
  }

  public Dimension as(Kind other) {
    return new Dimension(sql, other, parent, value);
  }

  public @Nullable Object of(Row row) {
    return value.apply(row);
  }

  public boolean determines(Dimension other) {
    return equals(other) || (other.parent != null && determines(other.parent));
  }

  /** Returns the finest dimension that this one is computed from. */
  Dimension root() {
    return parent == null ? this : parent.root();
  }

  /** Returns whether a filter on this dimension can cut the other's periods at a point in time. */
  boolean cuts(Dimension other) {
    return kind == Kind.TIME && other.kind == Kind.TIME;
  }

  /** Orders two values of one dimension. */
  @SuppressWarnings("unchecked")
  public static int compare(Object left, Object right) {
    return ((Comparable<Object>) left).compareTo(right);
  }
}

package dev.quern.conformance.evaluator;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A test of each row, with its SQL and the dimensions that it reads. */
public record Condition(String sql, List<Dimension> reads, Predicate<Row> test) {
  /** Returns a test of one dimension, which NULL fails. */
  public static Condition on(Dimension dimension, String sql, Predicate<Object> test) {
    return new Condition(
        sql.replace("@", dimension.sql()),
        List.of(dimension),
        row -> Optional.ofNullable(dimension.of(row)).filter(test).isPresent());
  }

  public Condition or(Condition other) {
    return new Condition(
        "(" + sql + " OR " + other.sql + ")",
        Stream.concat(reads.stream(), other.reads.stream()).toList(),
        test.or(other.test));
  }

  boolean readsOnly(Predicate<Dimension> kind) {
    return reads.stream().allMatch(kind);
  }

  static boolean allHold(List<Condition> conditions, Row row) {
    return conditions.stream().allMatch(condition -> condition.test.test(row));
  }
}

package dev.quern.connector.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.LocalEngine;
import dev.quern.warehouse.Rows;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MemoryEngineTest {
  private final MemoryEngine engine = new MemoryEngine(1 << 20);

  @AfterEach
  void close() {
    engine.close();
  }

  static Stream<Arguments> extremes() {
    return Stream.of(
        arguments(DataType.BOOLEAN, List.of(true, false)),
        arguments(DataType.INTEGER, List.of((long) Integer.MIN_VALUE, (long) Integer.MAX_VALUE)),
        arguments(DataType.BIGINT, List.of(Long.MIN_VALUE, Long.MAX_VALUE)),
        arguments(
            DataType.DOUBLE, List.of(-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE)),
        arguments(
            DataType.decimal(4, 4), List.of(new BigDecimal("-0.9999"), new BigDecimal("0.0000"))),
        arguments(DataType.decimal(9, 2), List.of(new BigDecimal("-9999999.99"))),
        arguments(DataType.decimal(18, 0), List.of(new BigDecimal("9".repeat(18)))),
        arguments(
            DataType.decimal(38, 4),
            List.of(new BigDecimal("-" + "9".repeat(34) + ".9999"), new BigDecimal("-0.0001"))),
        arguments(DataType.TEXT, List.of("", " ", "ü'\"\\😀", "x".repeat(10_000))),
        arguments(
            DataType.DATE,
            List.of(LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 10), LocalDate.of(9999, 12, 31))),
        arguments(
            DataType.TIMESTAMP,
            List.of(
                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_000),
                LocalDateTime.of(9999, 1, 1, 0, 0))),
        arguments(
            DataType.TIMESTAMPTZ,
            List.of(
                Instant.parse("1500-03-01T00:00:00.000001Z"),
                Instant.parse("2024-10-27T01:30:00Z"))));
  }

  @ParameterizedTest
  @MethodSource("extremes")
  void givesBackWhatItWasGiven(DataType type, List<Object> values) {
    List<Object[]> given =
        Stream.concat(values.stream(), Stream.of((Object) null))
            .map(value -> new Object[] {value})
            .toList();
    assertThat(engine.load("t", List.of(new Column("c0", type)), Rows.of(given))).isPositive();
    assertThat(read(type)).containsExactlyElementsOf(given);
  }

  @Test
  void refusesATableThatItWouldAlter() {
    List<Object[]> tooFine = List.<Object[]>of(new Object[] {Instant.ofEpochSecond(0, 1)});
    assertThatThrownBy(
            () ->
                engine.load("t", List.of(new Column("c0", DataType.TIMESTAMPTZ)), Rows.of(tooFine)))
        .hasMessageContaining("exactly");
    assertThatThrownBy(() -> read(DataType.TIMESTAMPTZ)).hasMessageContaining("does not exist");
  }

  private List<Object[]> read(DataType type) {
    try (LocalEngine.Query query = engine.newQuery();
        Rows rows = query.run("FROM " + engine.qualify("t"), List.of(type))) {
      return Stream.generate(rows::next).takeWhile(Objects::nonNull).toList();
    }
  }
}

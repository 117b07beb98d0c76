package dev.quern.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quern.testing.Engine;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Quotients and long products of random decimals equal those of {@link BigDecimal}. */
class DecimalPropertyTest {
  private static final List<Operand> OPERANDS =
      List.of(
          new Operand("cents", 15, 2, 12),
          new Operand("rate", 6, 4, 5),
          new Operand("total", 38, 2, 14),
          new Operand("units", 38, 0, 12),
          new Operand("fine", 38, 18, 24));

  @TempDir Path folder;

  /** A column whose values have up to so many digits. */
  private record Operand(String name, int precision, int scale, int digits) {
    String type() {
      return "DECIMAL(" + precision + ", " + scale + ")";
    }

    /** Draws a value. Short ones make halves and whole quotients common. */
    BigDecimal draw(Random random) {
      BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(random.nextBoolean() ? 2 : digits));
      BigInteger unscaled = new BigInteger(100, random).mod(limit).add(BigInteger.ONE);
      BigDecimal value = new BigDecimal(unscaled, scale);
      // Neither a quotient nor a product may pass the digits that are left before the point.
      BigDecimal sized = value.movePointRight(Math.max(0, scale - value.precision() - 3));
      return (random.nextBoolean() ? sized : sized.negate()).setScale(scale);
    }
  }

  @Test
  void duckDb() throws Exception {
    check(Engine.DUCKDB, 600);
  }

  @Test
  @Tag("engine")
  void trino() throws Exception {
    check(Engine.TRINO, 60);
  }

  @Test
  @Tag("engine")
  void postgres() throws Exception {
    check(Engine.POSTGRES, 200);
  }

  private void check(Engine kind, int count) throws Exception {
    Random random = Seed.OF_BUILD.random();
    try (ScriptEngine engine = ScriptEngine.open(kind, folder)) {
      engine.createTable(
          "operands",
          OPERANDS.stream().map(it -> it.name + " " + it.type()).collect(joining(", ", "(", ")")),
          IntStream.range(0, count).mapToObj(i -> row(random)).collect(joining(",\n")));
      ScriptProject project = new ScriptProject(engine.warehouse());
      String dimensions =
          OPERANDS.stream().map(it -> "{expr: " + it.name + "}").collect(joining(", "));
      assertThat(
              project.define(
                  "operands",
                  "source: operands\nmeasures: [{name: n, expr: COUNT(*)}]\ndimensions: ["
                      + dimensions
                      + "]"))
          .isEmpty();
      for (Operand left : OPERANDS) {
        String columns =
            OPERANDS.stream()
                .map(
                    right ->
                        "%1$s, %2$s, %1$s / %2$s, floor(%1$s / %2$s), round(%1$s / %2$s, 2)"
                            .formatted(left.name, right.name))
                .collect(joining(", "));
        for (List<Object> row : rows(project, columns, count)) {
          for (int i = 0; i < row.size(); i += 5) {
            checkQuotient(row.subList(i, i + 5).stream().map(BigDecimal.class::cast).toList());
          }
        }
      }
      for (String large :
          List.of("total * 1000 / 7", "total * 100 / 3 * 1.07", "fine * 10000000000")) {
        String columns = "%1$s, %2$s, %1$s / (%2$s), floor(%1$s / (%2$s)), round(%1$s / (%2$s), 2)";
        rows(project, columns.formatted("units * 1000", large), count)
            .forEach(row -> checkQuotient(row.stream().map(BigDecimal.class::cast).toList()));
      }
      rows(project, "fine, fine - rate, fine * (fine - rate)", count)
          .forEach(row -> checkProduct(row.stream().map(BigDecimal.class::cast).toList()));
    }
  }

  private static String row(Random random) {
    return OPERANDS.stream()
        .map(it -> "CAST('" + it.draw(random).toPlainString() + "' AS " + it.type() + ")")
        .collect(joining(", ", "(", ")"));
  }

  private static List<List<Object>> rows(ScriptProject project, String columns, int count) {
    String sql = "SELECT " + columns + " FROM operands";
    List<List<Object>> rows =
        project.run(project.plan(sql, List.of(), ZoneOffset.UTC), ScriptProject::fromSource);
    assertThat(rows).hasSize(count);
    return rows;
  }

  /**
   * The last place may differ, unless the quotient ends there. FLOOR and ROUND see its 20 places.
   */
  private static void checkQuotient(List<BigDecimal> row) {
    BigDecimal dividend = row.get(0);
    BigDecimal divisor = row.get(1);
    BigDecimal expected = dividend.divide(divisor, 20, RoundingMode.HALF_UP);
    boolean ends = expected.multiply(divisor).compareTo(dividend) == 0;
    assertThat(row.get(2))
        .as("%s: %s", Seed.OF_BUILD, row)
        .isCloseTo(expected, within(ends ? BigDecimal.ZERO : expected.ulp()));
    assertThat(Stream.of(row.get(3), row.get(4)))
        .as("%s: %s", Seed.OF_BUILD, row)
        .containsExactly(
            row.get(2).setScale(0, RoundingMode.FLOOR),
            row.get(2).setScale(2, RoundingMode.HALF_UP));
  }

  private static void checkProduct(List<BigDecimal> row) {
    assertThat(row.get(2))
        .as("%s: %s", Seed.OF_BUILD, row)
        .isEqualTo(row.get(0).multiply(row.get(1)).setScale(22, RoundingMode.HALF_UP));
  }
}

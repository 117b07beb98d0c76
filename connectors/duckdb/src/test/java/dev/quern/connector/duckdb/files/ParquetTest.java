package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.warehouse.jdbc.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest extends ProjectFixture {
  @ParameterizedTest
  @ValueSource(strings = {"spark-int96", "spark-legacy-int96", "spark-legacy-micros"})
  void datesAndInstantsAreThoseThatSparkWrote(String file) throws IOException {
    sample("t.parquet", file);
    List<String> days =
        List.of(
            "0001-01-01",
            "0100-02-28",
            "0100-03-01",
            "0200-03-01",
            "0300-03-01",
            "1000-02-28",
            "1000-03-01",
            "1500-01-01",
            "1582-10-04",
            "1582-10-15",
            "1850-06-01",
            "1900-01-02",
            "2024-01-01",
            "9999-12-31");

    assertThat(columns()).isEqualTo("d date, t timestamptz, ntz timestamp, s struct(\"d\" date)");
    assertThat(rows())
        .isEqualTo(
            days.stream()
                .map(
                    day ->
                        "%1$s|%2$s|%1$sT12:34:56|{'d': %1$s}"
                            .formatted(
                                day,
                                LocalDateTime.parse(day + "T12:34:56.789012")
                                    .atZone(ZoneId.of("America/Los_Angeles"))
                                    .toInstant()))
                .toList());
    assertThat(select("count(*)", "d = DATE '1500-01-01'")).containsExactly("1");
  }

  @Test
  void int96CanBeDeclaredAWallClockTime() throws IOException {
    sample("t.parquet", "spark-int96");
    options("columns: {t: timestamp}");

    assertThat(select("t", "year(d) = 2024")).containsExactly("2024-01-01 20:34:56.789012");
  }

  @Test
  void nanosecondsAreCutAndNotRoundedIntoTheNextDay() throws IOException {
    parquet("t/a.parquet", "'2024-01-01 23:59:59.999999999'::TIMESTAMP_NS AS t");
    parquet("t/b.parquet", "make_timestamp_ns(unnest([-1, -1000, -1001, NULL])) AS t");

    assertThat(rows())
        .containsExactly(
            "2024-01-01T23:59:59.999999",
            "1969-12-31T23:59:59.999999",
            "1969-12-31T23:59:59.999999",
            "1969-12-31T23:59:59.999998",
            "null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "> 5",
        ">= 5",
        "<> 1",
        "= 'NaN'",
        "IN (7, 'NaN')",
        "NOT BETWEEN 0 AND 2",
        "= (SELECT 'NaN'::DOUBLE)"
      })
  void nanIsFoundWhateverTheStatisticsSay(String test) throws IOException {
    sample("t.parquet", "arrow-nan");

    for (String column : List.of("x", "f", "s.x")) {
      assertThat(select(column, column + " " + test)).as(column).containsExactly("nan");
      assertThat(select("max(" + column + ")")).as(column).containsExactly("nan");
      assertThat(select("count(*)", column + " < 5")).as(column).containsExactly("2");
    }
  }

  @Test
  void extremesAreValuesAndNotBounds() throws IOException {
    parquet("t.parquet", "unnest([1.5, 2.5, 9.0])::DOUBLE AS x, x::FLOAT AS f, {'x': x} AS s");

    for (String column : List.of("x", "f", "s.x")) {
      assertThat(select("min(%1$s) || ' ' || max(%1$s)".formatted(column)))
          .as(column)
          .containsExactly("1.5 9.0");
    }
  }

  @Test
  void equalDoublesMatchWhateverTheirBits() throws IOException {
    parquet("t.parquet", "(['-0.0', '-nan', '5'][range % 3 + 1])::DOUBLE AS x FROM range(300)");

    assertThat(select("count(*)", "x = 0")).containsExactly("100");
    assertThat(select("count(*)", "x = 'NaN'")).containsExactly("100");
  }

  @Test
  void boundsThatOldWritersTookInSignedOrderSkipNoRows() throws IOException {
    sample("t.parquet", "signed-statistics");

    assertThat(select("d", "city = 'Oslo'")).containsExactly("1.00");
    assertThat(select("city", "d > 1.50")).containsExactly("Århus");
  }

  @Test
  void floatsReadAsTheirShortestDecimals() throws IOException {
    Random random = new Random(5);
    // Any decimal of six digits survives a float, and so is that float's shortest form.
    List<String> decimals =
        random
            .ints(500, 1, 1_000_000)
            .mapToObj(digits -> digits + "e" + (random.nextInt(32) - 30))
            .toList();
    parquet(
        "t.parquet",
        decimals.stream().map(Sql::text).collect(joining(", ", "unnest([", "])::FLOAT AS f")));

    assertThat(rows())
        .isEqualTo(decimals.stream().map(text -> Double.valueOf(text).toString()).toList());
  }

  @Test
  void membersOfNestedValuesAreReadAsColumnsAre() throws IOException {
    sample("t.parquet", "spark-nested");

    assertThat(columns())
        .isEqualTo(
            """
            s struct("City" text, "w" double, "at" timestamptz, "b" text, "in" struct("x" decimal(3,2))), \
            items array(struct("sku" text, "q" integer)), m map(text, double), im map(integer, text), \
            aa array(array(integer)), a1 array(integer), at text_array, nan double""");
    assertThat(select("concat_ws('|', s.w, s.at, s.b, s.in.x, items[1].q, m['a'], aa[1][2])"))
        .containsExactly("0.1|2024-03-01 02:00:00+00|Zürich|1.50|2|1.5|2");
  }

  @Test
  void bytesAreTextOnlyIfAllOfThemAre() throws IOException {
    parquet(
        "t/a.parquet",
        "encode('Zürich') AS city, 'ab'::BLOB AS id, {'id': '\\xFF'::BLOB, 'n': 1} AS s");
    parquet("t/b.parquet", "'Oslo' AS city, '\\xFF'::BLOB AS id, {'id': 'ab'::BLOB, 'n': 2} AS s");

    assertThat(columns()).startsWith("city text, id other, ");
    assertThat(select("concat_ws('|', upper(city), hex(id), s.n, s.id)"))
        .containsExactly("ZÜRICH|6162|1|\\xFF", "OSLO|FF|2|ab");
  }

  @Test
  void decimalsOfMoreThan38DigitsAreRefusedByName() throws IOException {
    sample("t.parquet", "arrow-wide");

    assertThat(select("n")).containsExactly("1");
    assertColumnUnreadable("wide", "data/t.parquet", "'wide'", "40 digits");
    assertColumnUnreadable("s.w", "'s'", "76 digits");
  }

  @Test
  void namesThatDifferOnlyInCaseAreRefused() throws IOException {
    sample("t.parquet", "arrow-cases");

    assertThat(select("n")).containsExactly("1");
    assertColumnUnreadable("id", "data/t.parquet", "only in case");
  }

  @Test
  void aColumnOfNullsTakesItsTypeFromOtherFiles() throws IOException {
    sample("t/a.parquet", "arrow-nulls");
    parquet("t/b.parquet", "2 AS n, DATE '2024-01-01' AS a, 9007199254740993 AS b, [true] AS c");
    parquet("t/c.parquet", "3 AS n, NULL::VARCHAR AS a, NULL::DATE[] AS b, NULL::INTEGER AS c");
    parquet("t/d.parquet", "'none' AS n WHERE false");

    assertThat(columns()).isEqualTo("n bigint, a date, b bigint, c array(boolean)");
    assertThat(rows())
        .containsExactly(
            "1|null|null|[]", "2|2024-01-01|9007199254740993|[true]", "3|null|null|null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DOUBLE",
        "BLOB",
        "TIME",
        "DATE[]",
        "STRUCT(z DATE)",
        "STRUCT(a DATE[])",
        "MAP(INT, DATE)"
      })
  void nullsOfAnyTypeFitAnyOther(String type) throws IOException {
    parquet(
        "t/a.parquet",
        "NULL::%1$s AS d, NULL::%1$s AS s, NULL::%1$s AS l, NULL::%1$s AS b".formatted(type));
    parquet("t/b.parquet", "DATE '2024-01-01' AS d, {'a': 1} AS s, [1] AS l, '\\xFF'::BLOB AS b");

    assertThat(rows()).containsExactly("null|null|null|null", "2024-01-01|{'a': 1}|[1]|\\xFF");
  }

  @Test
  void manyFilesAreReadByOneScanWhicheverColumnsTheyFill() throws IOException {
    byte[] filled = Files.readAllBytes(parquet("t/a.parquet", "1 AS n, 2 AS m"));
    byte[] sparse = Files.readAllBytes(parquet("t/b.parquet", "1 AS n, NULL::INTEGER AS m"));
    for (int i = 0; i < 148; i++) {
      Files.write(data.resolve("t/" + i + ".parquet"), i % 2 == 0 ? filled : sparse);
    }

    assertThat(select("sum(n) || ' ' || sum(m)")).containsExactly("150 150");
    assertThat(session.pin(T).relation()).doesNotContain("UNION");
    write("t/c.parquet", "PAR1");
    parquet("t/bb.parquet", "1 AS n");
    assertUnreadable("data/t/c.parquet", "not a complete");
  }

  @Test
  void structsAreMatchedByTheNamesOfTheirFields() throws IOException {
    parquet(
        "t/a.parquet",
        "unnest([{'os': 'x', 'v': 1, 'ref': 7}, NULL]) AS s, [{'a': 1}] AS l, MAP {'k': 1} AS m");
    parquet(
        "t/b.parquet",
        "{'ref': 'T-8', 'V': 2.5, 'build': 7} AS s, [{'b': 2}] AS l, MAP {'k': 0.1::FLOAT} AS m");

    assertThat(columns())
        .startsWith("s struct(\"os\" text, \"v\" decimal(11,1), \"ref\" other, \"build\" integer)");
    assertThat(rows())
        .containsExactly(
            "{'os': x, 'v': 1.0, 'ref': 7, 'build': NULL}|[{'a': 1, 'b': NULL}]|{k=1.0}",
            "null|[{'a': 1, 'b': NULL}]|{k=1.0}",
            "{'os': NULL, 'v': 2.5, 'ref': T-8, 'build': 7}|[{'a': NULL, 'b': 2}]|{k=0.1}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "jsonl"})
  void aBigintBecomesADoubleOnlyIfThatHoldsIt(String format) throws IOException {
    parquet("t/b.parquet", "0.5::DOUBLE AS n");
    writeNumber(format, "9007199254740992");
    assertThat(rows()).containsExactly("9.007199254740992E15", "0.5");

    writeNumber(format, "9007199254740993");
    assertRowsUnreadable("'n'", "9007199254740993");
  }

  private void writeNumber(String format, String number) throws IOException {
    switch (format) {
      case "csv" -> write("t/a.csv", "n\n" + number);
      case "jsonl" -> write("t/a.jsonl", "{\"n\": " + number + "}");
      default -> parquet("t/a.parquet", number + " AS n");
    }
  }
}

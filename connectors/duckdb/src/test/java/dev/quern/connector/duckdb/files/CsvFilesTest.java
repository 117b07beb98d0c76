package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.quern.warehouse.jdbc.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFilesTest extends ProjectFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,amount\n1,a b,1.50\n2,,-20.25\n",
        "id,name,amount\n1,a b,1.5\n2,,-20.25",
        "\uFEFFid,name,amount\r\n1,a b,1.50\r\n2,,-20.25\r\n",
        "id,name,amount\r1,a b,1.50\r2,,-20.25\r",
        "id,name,amount\r\n1,a b,1.50\n2,,-20.25\r\n",
        "id,name,amount\n1,a b,1.50\r\n2,,-20.25\n",
        "id;name;amount\n1;a b;1.50\n2;;-20.25\n",
        "sep=;\r\nid;name;amount\r\n1;a b;1.50\r\n2;;-20.25\r\n",
        "id\tname\tamount\n1\ta b\t1.50\n2\t\t-20.25\n",
        "\uFEFF\"id\",\"name\",\"amount\"\n\"1\",\"a b\",\"1.50\"\n\"2\",,\"-20.25\"\n",
        "\n\nid,name,amount\n\n1,a b,1.50\n  \n,,\n2,,-20.25\n\n\n",
        "\uFEFF\r\n,,\r\nid,name,amount\r\n\r\n1,a b,1.50\r\n2,,-20.25\r\n,,,,,\r\n",
        "id, name, amount \n 1,a b, 1.50\n2 ,,-20.25 \n",
        "id;name;amount\n1;a b;1,50\n2;N/A;-20,25\n",
        "id|name|amount\n 1 | a b | 1.50\n2 | NULL | (20.25)\n",
        "Sales report\nid;name;amount\n1;a b;1,50\n2;\\N;-20,25\n",
        "Sales report,,\nExported:,2024-01-31,\n,,\nid,name,amount\n1,a b,1.50\n2,,-20.25\n",
        "id,name,amount\n1,a b,1.50\n2,,-20.25\n\nTotal,,-18.75\n",
        "id,name,amount,\n1,a b,1.50,\n2,,-20.25,\n"
      })
  void readsAFileHoweverItWasSaved(String text) throws IOException {
    write("t.csv", text);

    assertThat(columns()).isEqualTo("id bigint, name text, amount decimal(18,2)");
    assertThat(rows()).containsExactly("1|a b|1.50", "2|null|-20.25");
    assertThat(session.pin(T).size().rows()).isEqualTo(2);
  }

  static Stream<Arguments> columnsOfValues() {
    return Stream.of(
        arguments("1 +2 -0", "bigint", "1 2 0"),
        arguments("+491701 +4930123 5550100", "text", "+491701 +4930123 5550100"),
        arguments("+491701 -250000", "bigint", "491701 -250000"),
        arguments("+491701 +12", "bigint", "491701 12"),
        arguments("9223372036854775807", "bigint", "9223372036854775807"),
        arguments("9223372036854775808", "decimal(38,0)", "9223372036854775808"),
        arguments("1 .5 -0.125", "decimal(18,3)", "1.000 0.500 -0.125"),
        arguments("12345678901234567.89", "decimal(38,2)", "12345678901234567.89"),
        arguments("1.5 2e-3 1E5", "double", "1.5 0.002 100000.0"),
        arguments("1.5 NaN -Infinity inf", "double", "1.5 NaN -Infinity Infinity"),
        arguments("inf nan", "text", "inf nan"),
        arguments("\"NULL\" NULL \"\" \"N/A\"", "text", "NULL null  N/A"),
        arguments("\"1\" \"\" \"NULL\"", "bigint", "1 null null"),
        arguments("\"1\" \"\" \"2\"", "bigint", "1 null 2"),
        arguments("10 007", "text", "10 007"),
        arguments("12E3 0x1F 1_000", "text", "12E3 0x1F 1_000"),
        arguments("1.5 2.5-", "decimal(18,1)", "1.5 -2.5"),
        arguments("TRUE false", "boolean", "true false"),
        arguments("1500-03-01 2024-02-29", "date", "1500-03-01 2024-02-29"),
        arguments("2023-02-29", "text", "2023-02-29"),
        arguments("01.02.2024 31.01.2024", "date", "2024-02-01 2024-01-31"),
        arguments("1/2/2024 01/31/2024", "date", "2024-01-02 2024-01-31"),
        arguments("2024/01/31 1-Feb-2024 NA", "date", "2024-01-31 2024-02-01 null"),
        arguments("1 NA - #N/A", "bigint", "1 null null null"),
        arguments("DE NA - n/a", "text", "DE NA - null"),
        arguments("100 200 300 A12", "text", "100 200 300 A12"),
        arguments("38 40 42 XL S", "text", "38 40 42 XL S"),
        arguments(
            "\"1,234.5\" \"1,000\" \"12,34,567\"", "decimal(18,1)", "1234.5 1000.0 1234567.0"),
        arguments("\"1.234,5\" 1.000", "decimal(18,1)", "1234.5 1000.0"),
        arguments("2024-01-01 2024-01-01T10:30", "timestamp", "2024-01-01T00:00 2024-01-01T10:30"),
        arguments(
            "2024-01-01T10:00:00+0200 2024-01-01T10:00:00.5Z",
            "timestamptz",
            "2024-01-01T08:00:00Z 2024-01-01T10:00:00.500Z"));
  }

  @ParameterizedTest
  @MethodSource("columnsOfValues")
  void typesAColumnFromItsValues(String values, String type, String read) throws IOException {
    for (String end : List.of("", "\n\n")) {
      write("t.csv", "v\n" + values.replace(' ', '\n') + end);

      assertThat(columns()).isEqualTo("v " + type);
      assertThat(String.join(" ", rows())).isEqualTo(read);
    }
  }

  @Test
  void totalCanBeAnOrdinaryValue() throws IOException {
    write("t.csv", "brand,litres\nShell,2\nTotal,3\n");

    assertThat(rows()).containsExactly("Shell|2", "Total|3");

    write("t.csv", "brand,litres\nShell,6.33\nBP,4.33\nTotal,10.68\n");
    assertThat(rows()).hasSize(3);
  }

  @Test
  void aTotalOfRoundedValuesIsLeftOut() throws IOException {
    write("t.csv", "id,n\n1,6.33\n2,4.33\nTotal,10.67\n");

    assertThat(rows()).containsExactly("1|6.33", "2|4.33");
  }

  @Test
  void quotesTellTextFromNull() throws IOException {
    Random random = new Random(3);
    List<String> cells =
        List.of(
            "", "\"\"", "NULL", "\"NULL\"", " \"NULL\" ", "\"a \"\"NULL\"\",\n\"", "a\"b", " c ");
    List<String> values = List.of("null", "", "null", "NULL", "NULL", "a \"NULL\",\n", "a\"b", "c");
    for (int kinds : List.of(2, cells.size())) {
      StringBuilder text = new StringBuilder("a,id,b\r\nx,0,x\r\n");
      List<String> expected = new ArrayList<>(List.of("x|0|x"));
      for (int id = 1; id < 9_000; id++) {
        int a = random.nextInt(kinds);
        int b = random.nextInt(kinds);
        text.append(cells.get(a) + "," + id + "," + cells.get(b) + "\r\n");
        expected.add(values.get(a) + "|" + id + "|" + values.get(b));
      }
      write("t.csv", text.toString());

      assertThat(rows()).isEqualTo(expected);
    }
  }

  @Test
  void statedNullValuesHoldInQuotesToo() throws IOException {
    write("t.csv", "\"n\",\"a\"\n\"1\",\"\"\n\"2\",\"NULL\"\n\"3\",\"x\"\n");
    options("null_values: ['NULL']");

    assertThat(rows()).containsExactly("1|", "2|null", "3|x");
  }

  @Test
  void aColumnThatNoTypeHoldsFailsAlone() throws IOException {
    write(
        "t.csv",
        "n,wide,seen\n1,1." + "1".repeat(38) + ",2024-01-01 10:00:00\n2,,2024-01-01 10:00:00Z\n");

    assertThat(select("sum(n)")).containsExactly("3");
    assertColumnUnreadable("wide", "data/t.csv", "39 digits");
    assertColumnUnreadable("seen", "data/t.csv", "time zone");
  }

  @Test
  void theLastRowCountsTowardsTheType() throws IOException {
    write("t.csv", "a,b\n" + "1,1\n".repeat(50_000) + "0.001,01\n");

    assertThat(rows()).hasSize(50_001).endsWith("0.001|01");
  }

  @Test
  void randomTextSurvivesQuoting() throws IOException {
    Random random = new Random(7);
    List<String> pieces =
        List.of("a", "é", " ", ",", ";", "\t", "\"", "\n", "\r\n", "\\", "'", "#");
    for (int round = 0; round < 60; round++) {
      String delimiter = List.of(",", ";", "\t").get(round % 3);
      StringBuilder text = new StringBuilder(String.join(delimiter, "a", "id", "b"));
      List<String> expected = new ArrayList<>();
      for (int id = 0; id < 4; id++) {
        String value =
            random
                .ints(1 + random.nextInt(4), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
        text.append(round % 2 == 0 ? "\n" : "\r\n")
            .append(String.join(delimiter, Sql.name(value), "" + id, Sql.name(value)));
        expected.add(value + "|" + id + "|" + value);
      }
      write("t.csv", text.toString());
      assertThat(rows()).as(text.toString()).isEqualTo(expected);
    }
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("a,b\n1,2\n\n3\n", "line 4 has 1 field"),
        arguments("a,b\n1,2,3\n", "line 2 has 3 fields"),
        arguments("a,b\n1,\"x\n2,y\n", "quotes"),
        arguments("a,A\n1,2\n", "'A' twice"),
        arguments("a,b\n1,2\na,b\n3,4\n", "line 3 repeats the header"),
        arguments("1,web,2024-01-01\n2,shop,2024-01-02\n", "must name the columns"),
        arguments("a,b;c\n1,2;3\n", "could be its delimiter"),
        arguments("brand,n\nShell,6\nBP,4\nTotal,10\n", "line 4 looks like a total"),
        arguments("brand,n\nShell,6\nTotal,6\n", "line 3 looks like a total"),
        arguments("brand,n\nShell,6.33\nBP,4.33\nTotal,10.67\n", "line 4 looks like a total"),
        arguments("brand,n\nShell,6.33\nBP,4.33\nTotal,10.7\n", "line 4 looks like a total"),
        arguments("brand,n\nShell,633\nBP,433\nTotal,1067\n", "line 4 looks like a total"),
        arguments("a,,c\n1,2,3\n", "no name for column 2"),
        arguments("id,n\n1,2\n2,3\nTotal,6\n\n", "line 4 looks like a total"),
        arguments("shop,city,n\na,x,2\nb,y,3\nGrand total,,6\n", "line 4 looks like a total"),
        arguments("shop,n\na,2\nb,3\nTotal,5\nSource: till,\n", "line 4 looks like a total"),
        arguments("id,n\n1,2\n2,3\nTotal,5\n3,1\n", "line 4 is a total"),
        arguments("shop,id,n\na,1,5\nb,2,7\nTotal,3,9\n", "line 4 looks like a total"),
        arguments("id,n\n1,2\n2,3\nSource: till,\n", "line 4 looks like a note"),
        arguments("", "empty"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void namesTheFileAndTheCause(String text, String cause) throws IOException {
    write("t/x.csv", text);

    assertUnreadable("data/t/x.csv", cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM"})
  void readsOtherEncodings(String encoding) throws IOException {
    Files.write(write("t.csv", ""), "a,b\n1,café €\n".getBytes(encoding));

    assertThat(rows()).containsExactly("1|café €");
  }

  @Test
  void readsCompressedFilesOnceTheyAreComplete() throws IOException {
    Path file = write("t.tsv.gz", "");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("a\tb\n1\t2\n".getBytes(StandardCharsets.UTF_8));
    }
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 9));
    assertUnreadable("data/t.tsv.gz", "still be being written");

    Files.write(file, whole);
    assertThat(rows()).containsExactly("1|2");
  }
}

package dev.quern.connector.duckdb.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends ProjectFixture {
  private static final String FIRST = "{'id': 1, 'name': 'é', 'amount': 2}";
  private static final String SECOND = "{'amount': 0.5, 'id': 2}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s\n%s\n",
        "%s\r\n\r\n%s",
        "%s\r%s\r",
        "\uFEFF%s\n%s",
        "\n %s \n\t%s\n\n",
        "%s%s",
        "[%s, %s]",
        "[\n%s,\n%s\n]\n"
      })
  void readsAFileHoweverItWasSaved(String layout) throws IOException {
    json("t.json", layout.formatted(FIRST, SECOND));

    assertThat(columns()).isEqualTo("id bigint, name text, amount double");
    assertThat(rows()).containsExactly("1|é|2.0", "2|null|0.5");
  }

  @Test
  void readsUtf16AndGzip() throws IOException {
    Files.writeString(write("t/a.ndjson", ""), FIRST.replace('\'', '"'), StandardCharsets.UTF_16);
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(write("t/b.jsonl.gz", "")))) {
      out.write(SECOND.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }

    assertThat(rows()).containsExactly("1|é|2.0", "2|null|0.5");
  }

  static Stream<Arguments> columnsOfValues() {
    return Stream.of(
        arguments("1 9007199254740993 null", "bigint", "1 9007199254740993 null"),
        arguments("1 12345678901234567890123", "decimal(38,0)", "1 12345678901234567890123"),
        arguments("1e3 NaN 'Infinity' -Infinity", "double", "1000.0 NaN Infinity -Infinity"),
        arguments("'007' '' 'NULL' '2024-01-01' 'NaN'", "text", "007  NULL 2024-01-01 NaN"),
        arguments("true null", "boolean", "true null"),
        arguments("null", "text", "null"),
        arguments("[] [null]", "text_array", "[] [null]"),
        arguments("[1] [2.5]", "array(double)", "[1.0] [2.5]"),
        arguments("{'a':1} {} null", "struct(\"a\" bigint)", "{'a': 1} {'a': NULL} null"),
        arguments("{'a':1} {'a':'x'}", "struct(\"a\" other)", "{'a': 1} {'a': x}"),
        arguments("{'a':1,'A':2}", "other", "{\"a\":1,\"A\":2}"));
  }

  @ParameterizedTest
  @MethodSource("columnsOfValues")
  void typesAColumnFromItsValues(String values, String type, String read) throws IOException {
    for (String start : List.of("", "\n")) {
      json("t.jsonl", start + "{'v':" + values.replace(" ", "}\n{'v':") + "}");

      assertThat(columns()).isEqualTo("v " + type);
      assertThat(String.join(" ", rows())).isEqualTo(read);
    }
  }

  @Test
  void aKeyMayFirstAppearLateOrInAnotherFile() throws IOException {
    json("t/day=1/a.jsonl", "{'a': 1}\n".repeat(30_000) + "{'a': 0.5, 'late': 'x'}");
    json("t/day=2/a.jsonl", "{'other': 'y'}");

    assertThat(select("concat_ws('|', sum(a), max(late), max(other), max(day))"))
        .containsExactly("30000.5|x|y|2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'v': '2'", "'v': [2]", "'v': 0.5", "'V': 2", "'v': 2, 'v': 3", "'v': 1e999"})
  void aColumnInDoubtFailsAlone(String member) throws IOException {
    json("t/a.jsonl", "{'n': 1, 'v': 9007199254740993}");
    json("t/b.jsonl", "{'n': 2}\n{'n': 4, " + member + "}");

    assertThat(select("sum(n)")).containsExactly("7");
    assertColumnUnreadable("v", "data/t/b.jsonl: line 2", "'v'");
  }

  @Test
  void statedTypesAreExact() throws IOException {
    json(
        "t.jsonl",
        "{'v': 12345678901234567.89, 'day': '2024-01-31', 'code': 1.50}\n{'v': '0.1', 'code': 'x'}");
    options("columns: {v: 'decimal(20,2)', day: date, code: text}");
    assertThat(rows()).containsExactly("12345678901234567.89|2024-01-31|1.50", "0.10|null|x");

    json("t.jsonl", "{'v': 0.125}");
    assertRowsUnreadable("line 1", "decimal(20,2)");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("{'a': 1}\n{'a': 2", "line 2 is cut short"),
        arguments("{'a': 1}\n{a: 2}\n", "line 2 is not valid JSON"),
        arguments("{'a': 1}\n7\n", "line 2 is not an object"),
        arguments("[[1, 2]]", "line 1 is not an object"),
        arguments("{\n'rows': 5\n}", "not JSON Lines"),
        arguments("{'a': " + "[".repeat(100), "deep"),
        arguments("", "empty"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void namesTheFileAndTheCause(String text, String cause) throws IOException {
    json("t/x.json", text);

    assertUnreadable("data/t/x.json", cause);
  }

  @Test
  void aJsonFileAmongOtherFormatsMayBeAManifest() throws IOException {
    parquet("t/a.parquet", "1 AS x");
    json("t/manifest.json", "{'files': ['a.parquet'], 'x': 100}");

    assertUnreadable("data/t/manifest.json", ".jsonl");
  }

  private void json(String name, String text) throws IOException {
    write(name, text.replace('\'', '"'));
  }
}

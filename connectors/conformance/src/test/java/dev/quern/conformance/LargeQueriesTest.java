package dev.quern.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.testing.Engine;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each statement that is very long, or short and very costly, is answered or refused. */
class LargeQueriesTest {
  @TempDir static Path folder;
  private static ScriptEngine engine;
  private static ScriptProject embedded;

  @BeforeAll
  static void open() throws Exception {
    engine = new EmbeddedScriptEngine(folder);
    embedded = project(engine);
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void aLargeSelectionIsAnswered() {
    selectsRightly(embedded, 3_000);
  }

  @Tag("engine")
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "TRINO"})
  void aLargeSelectionIsAnsweredRemotely(Engine kind, @TempDir Path project) throws Exception {
    try (ScriptEngine remote = ScriptEngine.open(kind, project)) {
      selectsRightly(project(remote), 100);
    }
  }

  private static void selectsRightly(ScriptProject project, int count) {
    String pairs = each(count, " OR ", i -> "(k = %d AND s = '%1$d')".formatted(i));
    String others = each(100, " AND ", i -> "(k <> %d OR s <> '%1$d')".formatted(i));
    String triples = "(k, s, id) IN (" + each(100, ", ", "(%d, '%1$d', %1$d)"::formatted) + ")";
    String lists = each(50, " OR ", "(k = %d AND s IN ('%1$d', 'x'))"::formatted);

    assertThat(ids(project, pairs)).isEqualTo("1");
    assertThat(ids(project, "NOT (" + pairs + ")")).isEqualTo("2 4 6");
    assertThat(truth(project, "NOT (" + others + ")"))
        .isEqualTo("true false null false null false null");
    assertThat(ids(project, others)).isEqualTo("2 4 6");
    assertThat(truth(project, triples)).isEqualTo("true false false false false false null");
    assertThat(truth(project, lists)).isEqualTo("true false null null null false null");
    assertThat(ids(project, each(100, " OR ", "k = %d"::formatted) + " OR s = 'x'"))
        .isEqualTo("1 2 4 5");
  }

  @Test
  void longChainsAreAnswered() {
    assertThat(ids(embedded, each(3_000, " OR ", "(k > %d AND s = '%1$d')"::formatted)))
        .isEqualTo("2");
    assertThat(ids(embedded, each(3_000, " AND ", i -> "k + " + i + " > id"))).isEmpty();
    assertThat(
            column(
                "SELECT CASE k "
                    + each(3_000, " ", "WHEN %d THEN -%1$d"::formatted)
                    + " END FROM v WHERE id = 2"))
        .isEqualTo("-2");
    assertThat(column("SELECT " + each(3_000, " || ", i -> "s || " + i) + " FROM v WHERE id = 1"))
        .isEqualTo(each(3_000, "", i -> "1" + i));
  }

  @Test
  void aThousandUnionsAreAnswered() {
    String numbers = each(1_000, " UNION ALL ", i -> "SELECT " + (i < 2 ? i + 5 : "NULL") + " n");
    assertThat(column("SELECT count(*) + sum(n) FROM (" + numbers + ") t")).isEqualTo("1011");
    String rows = each(2_000, ", ", "(%d)"::formatted);
    assertThat(column("SELECT sum(n) FROM (VALUES " + rows + ") t(n)")).isEqualTo("1999000");
    assertThat(column("SELECT 1 UNION ALL SELECT 1 UNION SELECT 1 UNION ALL SELECT 1"))
        .isEqualTo("1 1");
  }

  @Test
  void groupingSetsAreCountedBeforeTheyAreMade() {
    String keys = each(40, ", ", "k + %d"::formatted);
    for (String groups :
        List.of(
            "CUBE (" + keys + ")",
            each(40, ", ", "ROLLUP (k + %d)"::formatted),
            each(40, ", ", "GROUPING SETS (k + %d, ())"::formatted),
            "GROUPING SETS (s, CUBE (" + keys + "))")) {
      refused("SELECT count(*) FROM v GROUP BY " + groups, "at most 256 grouping sets");
    }
  }

  @Test
  void whatDoublesAtEachStepIsRefused() {
    for (String step :
        List.of(
            "SELECT k FROM c%1$d UNION ALL SELECT k FROM c%1$d",
            "SELECT a.k FROM c%1$d a JOIN c%1$d b ON a.k = b.k",
            "SELECT * FROM c%1$d a, c%1$d b",
            "SELECT k FROM c%1$d GROUP BY ROLLUP (k)")) {
      String steps = each(24, ", ", i -> "c" + (i + 1) + " AS (" + step.formatted(i) + ")");
      refused("WITH c0 AS (SELECT k FROM v), " + steps + " SELECT 1 FROM c24", "expands to");
    }
    refused(
        "SELECT " + nest(40, "k", "CASE %s WHEN 1 THEN 2 WHEN 2 THEN 1 END"::formatted) + " FROM v",
        "expands to");
  }

  @Test
  void whatIsTooDeepForTheEngineIsRefused() {
    refused(nest(40, "SELECT k FROM v", "SELECT max(k) AS k FROM (%s) t"::formatted), "too deep");
    refused("SELECT " + each(420, " + ", i -> "k") + " FROM v", "too deeply");
    refused("SELECT " + each(20_000, " + ", i -> "k") + " FROM v", "too deeply");
  }

  @Test
  void commentsNestToAnyDepth() {
    assertThat(column("SELECT 1 " + "/* ".repeat(50_000) + "*/ ".repeat(50_000) + "+ 2"))
        .isEqualTo("3");
    assertThat(column("SELECT 1 /* a /* b */ + /*/ */ 2 /**/")).isEqualTo("3");
    assertThatThrownBy(() -> column("SELECT 1 " + "/* ".repeat(50_000)))
        .hasMessage("Syntax error at '/*'");
  }

  @Test
  void planningStopsWhenItsThreadIsInterrupted() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> embedded.plan("SELECT k FROM v", List.of(), ZoneOffset.UTC))
          .isInstanceOfSatisfying(
              QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aPatternWithManyWildcardsIsMatched() {
    String text = "repeat('a', 200)";
    String pattern = "'" + "%a".repeat(30) + "%b'";
    for (String test :
        List.of(
            "%s ILIKE %s",
            "%s LIKE %s",
            "%s || s LIKE %s",
            "%s || s ILIKE %s",
            "%s || s LIKE '_' || %s",
            "%s LIKE %s || s ESCAPE '!'",
            "%s || s ~ '(?s)." + ".*a".repeat(30) + ".*b'",
            "%s || s SIMILAR TO '_" + "%%a".repeat(30) + "%%b'",
            "%s LIKE replace(%s, 'b', '_b')")) {
      assertThat(ids(embedded, test.formatted(text, pattern))).isEmpty();
    }
    assertThat(ids(embedded, text + " || s ILIKE " + pattern.replace("b", "X"))).isEqualTo("4");
  }

  @Test
  void aRegularExpressionThatJavaWouldBacktrackOverIsRefused() {
    refused(
        "SELECT regexp_replace(s, '" + "(?:|)".repeat(60) + "x$', '', 'g') FROM v",
        "too many ways");
  }

  @Test
  void likeAgreesWithARegularExpression() {
    Random random = Seed.OF_BUILD.random();
    List<String> parts =
        List.of("%", "%", "%", "_", "a", ".", "é", "\n", "😀", "!%", "!_", "!!", "\\");
    List<String> letters = List.of("a", "a", ".", "é", "\n", "😀", "%", "_", "!", "\\");
    StringBuilder expected = new StringBuilder();
    String rows =
        each(
            1_000,
            ", ",
            i -> {
              List<String> pattern = pick(random, parts);
              String text = String.join("", pick(random, letters));
              String regex = pattern.stream().map(LargeQueriesTest::asRegex).collect(joining());
              expected.append(Pattern.matches("(?s)" + regex, text)).append(' ');
              return "(%d, '%s', '%s')".formatted(i, text, String.join("", pattern));
            });

    assertThat(
            column("SELECT t LIKE p ESCAPE '!' FROM (VALUES " + rows + ") r(i, t, p) ORDER BY i"))
        .as("%s", Seed.OF_BUILD)
        .isEqualTo(expected.toString().strip());
  }

  @Test
  void textCannotGrowWithoutBound() {
    for (String value :
        List.of(
            "repeat('a', 1000000000)",
            "repeat(s, id * 100000000)",
            "repeat(repeat(s, 3000), 3000)",
            "lpad(s, 10000000 + id)",
            "rpad(s, 10000000, 'é')",
            nest(12, "s", "replace(%s, '1', '1111111111')"::formatted),
            nest(12, "s", "regexp_replace(%s, '.', '\\&\\&\\&\\&\\&\\&\\&\\&', 'g')"::formatted))) {
      refused("SELECT length(" + value + ") FROM v", "make a text longer by over");
    }
    refused(
        nest(
            10,
            "SELECT s FROM v",
            "SELECT s || s || s || s || s AS s FROM (%s) t GROUP BY s"::formatted),
        "make a text longer by over");
  }

  @Test
  void noFunctionWorksOnALongTextThatTheStatementMade() {
    String gathered =
        "(SELECT string_agg(i::text, ',') AS x FROM generate_series(1, 20000) AS i) AS g";
    for (String query :
        List.of(
            "SELECT max(length(x || s)) FROM v, " + gathered,
            "SELECT max(substr(coalesce((SELECT x FROM " + gathered + "), ''), id)) FROM v",
            "SELECT max('" + "a".repeat(70_000) + "' || s) FROM v",
            "SELECT max(length(x || s)) FROM v, (SELECT string_agg(repeat(s, 30000), ',') AS x FROM v) AS g",
            "SELECT max(initcap(repeat('a ', 30000) || s)) FROM v",
            "SELECT length(reverse(repeat('a', 30000000)))",
            "SELECT regexp_count(repeat('a', 200000), 'a*b')")) {
      refused(query, "was given a text of over");
    }
    assertThat(column("SELECT length(x) FROM " + gathered)).isEqualTo("108893");
    assertThat(column("SELECT upper(string_agg(s, '+')) || '!' FROM v")).isEqualTo("1+1+1+X!");
  }

  @Test
  void textMayGrowWithinTheBound() {
    assertThat(column("SELECT length(repeat('a', 1000000))")).isEqualTo("1000000");
    assertThat(column("SELECT length(repeat(s, id * 1000)) FROM v GROUP BY 1 ORDER BY 1"))
        .isEqualTo("1000 2000 3000 4000 null");
    for (String step : List.of("replace(%s, 'x', '<x>')", "regexp_replace(%s, 'x', '<x>', 'g')")) {
      assertThat(column("SELECT " + nest(30, "s", step::formatted) + " FROM v WHERE id = 4"))
          .isEqualTo("<".repeat(30) + "x" + ">".repeat(30));
    }
  }

  private static ScriptProject project(ScriptEngine engine) throws Exception {
    engine.createTable(
        "t",
        "(id INTEGER, k INTEGER, s VARCHAR)",
        "(1, 1, '1'), (2, 2, '1'), (3, NULL, '1'), (4, NULL, 'x'), (5, 1, NULL), (6, -1, NULL), (7, NULL, NULL)");
    ScriptProject project = new ScriptProject(engine.warehouse());
    String view =
        """
        source: t
        dimensions: [{name: id, expr: id}, {name: k, expr: k}, {name: s, expr: s}]
        measures: [{name: n, expr: COUNT(1)}]
        """;
    assertThat(project.define("v", view)).isEmpty();
    return project;
  }

  private static List<String> pick(Random random, List<String> choices) {
    return random.ints(random.nextInt(6), 0, choices.size()).mapToObj(choices::get).toList();
  }

  private static String asRegex(String part) {
    return switch (part) {
      case "%" -> ".*";
      case "_" -> ".";
      default -> Pattern.quote(part.replaceFirst("^!", ""));
    };
  }

  private static String each(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  private static String nest(int depth, String innermost, UnaryOperator<String> around) {
    return depth == 0 ? innermost : around.apply(nest(depth - 1, innermost, around));
  }

  private static void refused(String sql, String why) {
    assertThatThrownBy(() -> column(sql))
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(
            QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
  }

  private static String ids(ScriptProject project, String condition) {
    return column(project, "SELECT id FROM v WHERE " + condition + " ORDER BY id");
  }

  private static String truth(ScriptProject project, String condition) {
    return column(project, "SELECT " + condition + " FROM v ORDER BY id");
  }

  private static String column(String sql) {
    return column(embedded, sql);
  }

  private static String column(ScriptProject project, String sql) {
    return project.run(project.plan(sql, List.of(), ZoneOffset.UTC), project::route).stream()
        .map(row -> String.valueOf(row.get(0)))
        .collect(joining(" "));
  }
}

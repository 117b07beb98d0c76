package dev.quern.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.quern.model.access.Identity;
import dev.quern.model.error.Fault;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.routing.Route;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs the blocks of one script. {@code scripts/README.md} describes them. */
final class ScriptRunner {
  private static final MathContext DOUBLE_DIGITS = new MathContext(10);
  private static final int QUOTIENT_PLACES = 19;

  private final ScriptEngine engine;
  private final ScriptProject project;
  private ZoneId zone = ZoneOffset.UTC;

  ScriptRunner(ScriptEngine engine, ScriptProject project) {
    this.engine = engine;
    this.project = project;
  }

  void run(Block block) {
    try {
      execute(block);
    } catch (Exception e) {
      throw new AssertionError(block.place() + ": " + e, e);
    }
  }

  private void execute(Block block) throws Exception {
    switch (block.kind()) {
      case "engines" -> {}
      case "table" -> {
        String[] head = block.argument().split(" ", 2);
        engine.createTable(head[0], head[1], block.body());
      }
      case "view" ->
          assertThat(project.define(block.argument(), block.body())).as(block.place()).isEmpty();
      case "model" -> model(block);
      case "faults" -> faults(block);
      case "zone" -> zone = ZoneId.of(block.argument());
      case "user" -> project.signIn(identity(block));
      case "query" -> checkOwnShape(block, query(block));
      case "visible" -> query(block);
      case "values" -> eachLine(block, this::value);
      case "spark" -> definitions(block);
      case "each" -> onEachRow(block);
      case "columns" ->
          assertThat(
                  plan(block.input()).columns().stream()
                      .map(column -> column.name() + " " + column.type()))
              .as(block.place())
              .containsExactlyElementsOf(block.expected());
      case "tables" ->
          assertThat(
                  plan(block.body()).metricQueries().get(0).tables().stream()
                      .map(TableName::toString))
              .as(block.place())
              .containsExactly(block.argument().split(" ", -1));
      case "notices" -> assertLines(block, plan(block.input()).notices());
      case "rejected" -> rejected(block);
      case "errors" -> eachLine(block, line -> error(block, line));
      default -> throw new IllegalArgumentException("Unknown block at " + block.place());
    }
  }

  private static Identity identity(Block block) {
    List<String> words = List.of(block.argument().split(" ", -1));
    Map<String, List<String>> attributes = new HashMap<>();
    block
        .body()
        .lines()
        .filter(line -> !line.isBlank())
        .map(line -> line.split(": ", 2))
        .forEach(sides -> attributes.put(sides[0], List.of(sides[1].split(" \\| ", -1))));
    return new Identity(words.get(0), Set.copyOf(words.subList(1, words.size())), attributes);
  }

  private static void eachLine(Block block, Consumer<String> check) {
    assertAll(
        block.place(),
        block.body().lines().filter(line -> !line.isBlank()).map(line -> () -> check.accept(line)));
  }

  private Plan plan(String sql) {
    return project.plan(sql, List.of(), zone);
  }

  private Plan query(Block block) {
    Plan plan = plan(block.input());
    assertRows(block, "from the source", project.run(plan, ScriptProject::fromSource));
    List<Route> routes = plan.metricQueries().stream().map(project::route).toList();
    String kinds =
        block.argument().replaceFirst("(?i)^" + engine.warehouse().connector().name() + ": ", "");
    if (!kinds.isEmpty() && !kinds.contains(":")) {
      assertThat(
              routes.stream().map(route -> route.kind().name().toLowerCase(Locale.ROOT)).distinct())
          .as(
              "%s: routes, rejecting %s",
              block.place(), routes.stream().map(Route::rejected).toList())
          .containsExactly(kinds.split(" ", -1));
    }
    if (routes.stream().anyMatch(route -> route.candidate() != null)) {
      assertRows(block, "as routed", project.run(plan, project::route));
    }
    return plan;
  }

  private void checkOwnShape(Block block, Plan plan) {
    project
        .runOnOwnShape(plan)
        .ifPresent(rows -> assertRows(block, "from a rollup of its own shape", rows));
  }

  private static void assertRows(Block block, String how, List<List<Object>> rows) {
    List<String> actual = rows.stream().map(ScriptRunner::line).toList();
    var assertion = assertThat(actual).as("%s %s", block.place(), how);
    if (block.input().matches("(?is).*ORDER BY[^)]*")) {
      assertion.containsExactlyElementsOf(block.expected());
    } else {
      assertion.containsExactlyInAnyOrderElementsOf(block.expected());
    }
  }

  private void value(String line) {
    String[] sides = line.split(" +=> +", 2);
    assertThat(line(project.run(plan("SELECT " + sides[0]), ScriptProject::fromSource).get(0)))
        .as(sides[0])
        .isEqualTo(sides[1]);
  }

  private void onEachRow(Block block) {
    List<String> lines = block.body().lines().filter(line -> !line.isBlank()).toList();
    List<String> expressions =
        lines.stream().map(line -> line.substring(0, line.lastIndexOf(" => "))).toList();
    String sql =
        "SELECT id, %s FROM %s ORDER BY 1"
            .formatted(String.join(", ", expressions), block.argument());
    List<List<Object>> rows = project.run(plan(sql), ScriptProject::fromSource);
    assertAll(
        block.place(),
        IntStream.range(0, lines.size())
            .mapToObj(
                i ->
                    () ->
                        assertThat(
                                expressions.get(i)
                                    + " => "
                                    + line(rows.stream().map(row -> row.get(i + 1)).toList()))
                            .isEqualTo(lines.get(i))));
  }

  private void definitions(Block block) {
    SparkExamples examples = SparkExamples.of(block);
    assertThat(project.define(SparkExamples.VIEW, examples.view())).as(block.place()).isEmpty();
    examples.check(
        project.run(plan(examples.query()), ScriptProject::fromSource).stream()
            .map(row -> row.stream().map(ScriptRunner::text).toList())
            .toList());
  }

  private void rejected(Block block) {
    assertLines(
        block,
        project.route(plan(block.input()).metricQueries().get(0)).rejected().stream()
            .map(each -> each.materialization() + " " + each.code() + " " + each.message())
            .toList());
  }

  private void model(Block block) {
    String settings = block.body().contains("\n----") ? String.join("\n", block.expected()) : "";
    assertThat(project.defineModel(block.argument(), block.input(), settings))
        .as(block.place())
        .isEmpty();
  }

  private void faults(Block block) {
    assertLines(
        block,
        project.define(block.argument(), block.input()).stream()
            .sorted(Comparator.comparing(Fault::location))
            .map(fault -> fault.location().line() + ": " + fault.message())
            .toList());
  }

  /** Asserts that each expected line is the start of an actual one. */
  private static void assertLines(Block block, List<String> actual) {
    assertThat(actual)
        .as(block.place())
        .zipSatisfy(block.expected(), (line, start) -> assertThat(line).startsWith(start));
  }

  private void error(Block block, String line) {
    String[] sides = line.split(" +=> *", 2);
    assertThatThrownBy(() -> project.run(plan(sides[0]), ScriptProject::fromSource), "%s", sides[0])
        .isInstanceOfSatisfying(
            QuernException.class,
            error -> {
              String place = error.position().map(at -> " @" + at.column()).orElse("");
              assertThat(error.getMessage() + place).as(sides[0]).contains(sides[1]);
              assertThat(error.code().name()).as(sides[0]).isEqualTo(block.argument());
            });
  }

  private static String line(List<Object> row) {
    return row.stream().map(ScriptRunner::text).collect(joining(" | "));
  }

  private static String text(Object value) {
    if (value instanceof Double number && Double.isFinite(number)) {
      return String.valueOf(new BigDecimal(number).round(DOUBLE_DIGITS).doubleValue());
    }
    if (value instanceof BigDecimal quotient && quotient.scale() >= QUOTIENT_PLACES) {
      return text(quotient.doubleValue());
    }
    return value instanceof BigDecimal decimal
        ? decimal.toPlainString()
        : Objects.toString(value, "NULL");
  }
}

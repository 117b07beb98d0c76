package dev.quern.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.access.Identity;
import dev.quern.rewriter.plan.Plan;
import dev.quern.testing.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * For generated graphs of tables, calendars, measures and queries, Quern gives what the independent
 * evaluator gives: from the source, as routed, and from rollups of each part's own shape. Every
 * query is valid, so a refusal is a failure too.
 */
class ModellingPropertyTest {
  private static final int QUERIES_PER_WORLD = 50;
  private static final int MOST_FAILURES = 10;

  @TempDir Path projects;

  private final List<String> failures = new ArrayList<>();
  private int routed;

  @Test
  void duckDb() throws Exception {
    check(Engine.DUCKDB, 150);
  }

  @Test
  @Tag("engine")
  void postgres() throws Exception {
    check(Engine.POSTGRES, 100);
  }

  @Test
  @Tag("engine")
  void trino() throws Exception {
    check(Engine.TRINO, 15);
  }

  private void check(Engine kind, int usualCases) throws Exception {
    int cases = Integer.getInteger("cases", usualCases);
    for (int done = 0; done < cases && failures.size() < MOST_FAILURES; done += QUERIES_PER_WORLD) {
      Seed seed = Seed.OF_BUILD.plus(done / QUERIES_PER_WORLD);
      checkWorld(kind, seed, Math.min(QUERIES_PER_WORLD, cases - done));
    }
    System.out.printf("%s: %d cases, %d of them routed%n", kind, cases, routed);
    assertThat(failures).isEmpty();
    assertThat(routed).as("routed with %s", Seed.OF_BUILD).isGreaterThan(cases / 4);
  }

  private void checkWorld(Engine kind, Seed seed, int queries) throws Exception {
    Dice dice = new Dice(seed.random());
    RandomGraph graph = new RandomGraph(dice);
    RandomViews views = new RandomViews(dice, graph);
    RandomModel model = new RandomModel(dice, graph);
    try (ScriptEngine engine =
        ScriptEngine.open(kind, Files.createTempDirectory(projects, "world"))) {
      graph.createTables(engine);
      ScriptProject project = new ScriptProject(engine.warehouse());
      views
          .definitions()
          .forEach(
              (name, yaml) ->
                  assertThat(project.define(name, yaml)).as("%s:%n%s", seed, yaml).isEmpty());
      assertThat(project.defineModel(RandomModel.NAME, RandomModel.yaml(), RandomModel.SETTINGS))
          .isEmpty();
      for (int i = 0; i < queries; i++) {
        boolean isOwner = !dice.oneIn(4);
        String role = isOwner ? "owner" : "guest";
        project.signIn(new Identity("ann", Set.of(role), Map.of("region", List.of("north"))));
        RandomQuestion question = i % 5 == 0 ? model.question(isOwner) : views.question(isOwner);
        String place = "%s as %s: %s%n".formatted(seed, role, question.sql());
        try {
          compare(project, project.plan(question.sql(), List.of(), graph.zone), question);
        } catch (RuntimeException | AssertionError e) {
          failures.add(place + views.measuresIn(question.sql()) + e);
        }
      }
    }
  }

  private void compare(ScriptProject project, Plan plan, RandomQuestion question) {
    List<List<Object>> expected = question.expected();
    assertRows("from the source", project.run(plan, ScriptProject::fromSource), expected);
    if (plan.metricQueries().stream().anyMatch(part -> project.route(part).candidate() != null)) {
      assertRows("as routed", project.run(plan, project::route), expected);
      routed++;
    }
    project
        .runOnOwnShape(plan)
        .ifPresent(rows -> assertRows("from rollups of its own shape", rows, expected));
  }

  private static void assertRows(
      String how, List<List<Object>> actual, List<List<Object>> expected) {
    List<String> missing = new ArrayList<>(expected.stream().map(it -> text(it)).toList());
    List<String> surplus = new ArrayList<>();
    for (List<Object> row : actual) {
      if (!missing.remove(text(row))) {
        surplus.add(text(row));
      }
    }
    if (!missing.isEmpty() || !surplus.isEmpty()) {
      throw new AssertionError(
          "%s, of %d rows:%n  only Quern gives %s%n  only the evaluator gives %s"
              .formatted(how, expected.size(), firstFew(surplus), firstFew(missing)));
    }
  }

  private static List<String> firstFew(List<String> rows) {
    return rows.stream().sorted().limit(5).toList();
  }

  private static String text(List<Object> row) {
    return row.stream().map(ModellingPropertyTest::text).collect(joining(" | "));
  }

  /** Writes a value without its type, which is for the scripts to check. */
  private static String text(@Nullable Object value) {
    if (value instanceof Number number) {
      // The nudge keeps a value that ends in 5 from being rounded either way.
      return String.valueOf(Math.round(number.doubleValue() * 1e6 + 0.0137) / 1e6);
    }
    return Objects.toString(value, "NULL").replace("T00:00", "");
  }
}

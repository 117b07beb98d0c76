package dev.quern.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.access.Requester;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import dev.quern.server.query.QueryRequest;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Follows the guides to modelling on the tutorial's project, and compares the tables that they
 * show.
 */
class GuidesTest {
  private static final Pattern TUTORIAL_FILES =
      Pattern.compile("(?ms)^(?:mkdir .*?2025\\.csv|cat > .*?^YAML|printf .*?)$");

  private static final Pattern STEP =
      Pattern.compile(
          "(?s)`(?<file>shop/views/\\w+\\.yaml)`[^`]*```yaml\n(?<view>.*?)```"
              + "|```sh\nquern query \"(?<sql>[^\"]*)\"\n```\\s*```text\n(?<table>.*?)```"
              + "|```sh\n(?<commands>(?:cat|printf) .*?)```");

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "join-tables",
        "combine-fact-tables",
        "year-to-date-and-rolling-measures",
        "compare-with-last-year",
        "show-balances-and-fill-gaps"
      })
  @DisabledOnOs(OS.WINDOWS)
  void eachQueryGivesTheRowsThatThePageShows(String guide) throws Exception {
    Files.createDirectories(dir.resolve("shop/views"));
    Matcher files = TUTORIAL_FILES.matcher(page("getting-started/tutorial"));
    while (files.find()) {
      run(files.group());
    }

    int queries = 0;
    Matcher step = STEP.matcher(page("guides/" + guide));
    while (step.find()) {
      if (step.group("file") != null) {
        Files.writeString(dir.resolve(step.group("file")), step.group("view"));
      } else if (step.group("commands") != null) {
        run(step.group("commands"));
      } else {
        List<String> shown =
            step.group("table")
                .lines()
                .skip(2)
                .map(row -> row.strip().replaceAll(" +", " "))
                .toList();
        assertThat(rows(step.group("sql"))).as(step.group("sql")).isEqualTo(shown);
        queries++;
      }
    }
    assertThat(queries).isPositive();
  }

  private static String page(String name) throws IOException {
    return Files.readString(Path.of("../docs", name + ".md"));
  }

  private void run(String commands) throws Exception {
    Process shell =
        new ProcessBuilder("sh", "-ec", commands)
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
  }

  private List<String> rows(String sql) {
    var settings = new QueryRequest.Settings(ZoneOffset.UTC, true, true);
    try (var project =
        new OpenProject(
            dir.resolve("shop"),
            new SimpleMeterRegistry(),
            StatementLog.Scope.NONE,
            Clock.systemUTC())) {
      return project
          .queries()
          .answer(QueryRequest.of(sql, List.of(), settings, Requester.unverified("reader"), null))
          .rows()
          .stream()
          .map(
              row ->
                  Arrays.stream(row)
                      .map(value -> Objects.toString(value, "NULL"))
                      .collect(joining(" ")))
          .toList();
    }
  }
}

package dev.quern.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.client.AdviceText;
import dev.quern.server.client.LogReviewText;
import dev.quern.server.terminal.Quantities;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "advise", description = "Run the advisor now, or ask it about a query log.")
final class AdviseCommand extends ClientCommand {
  private static final List<String> DECISIONS =
      List.of("created", "retired", "flagged", "recommended");

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description =
          "A query log, as SQL statements or CSV. Shows what would serve it, and builds nothing.")
  private @Nullable Path log;

  @Option(names = "--seed", description = "Add the log to the demand that the advisor builds for.")
  private boolean seed;

  @Override
  public Integer call() throws IOException {
    if (log != null) {
      review(log);
      return ExitCode.OK;
    }
    if (seed) {
      throw wrongUsage("--seed needs a log; add --from FILE");
    }
    JsonNode report = server().post("/advisor/run", Map.of());
    if (DECISIONS.stream().allMatch(decision -> report.path(decision).isEmpty())) {
      out().println("The advisor found nothing to change.");
    }
    for (String decision : DECISIONS) {
      report.path(decision).forEach(advice -> print(decision, advice));
    }
    return ExitCode.OK;
  }

  private void review(Path file) throws IOException {
    if (Files.isDirectory(file) || !Files.isReadable(file)) {
      throw wrongUsage("'" + file + "' is not a file that can be read");
    }
    JsonNode review;
    try (InputStream bytes = Files.newInputStream(file)) {
      review = server().upload(seed ? "/advisor/seed" : "/advisor/log", bytes);
    }
    LogReviewText.print(review, out());
    out().println();
    review.path("recommended").forEach(advice -> print("recommended", advice));
    long seeded = review.path("seeded").asLong();
    if (!seed) {
      say("Nothing was changed. --seed gives this demand to the advisor.");
    } else if (seeded > 0) {
      say(
          "Seeded the history with %s more of these queries. The advisor's next run acts on them; `quern advise` runs it now."
              .formatted(Quantities.count(seeded)));
    } else {
      say("Seeded nothing: the log has no demand that the history lacks.");
    }
  }

  private void print(String decision, JsonNode advice) {
    AdviceText.describe(decision, advice).forEach(this::say);
    if (decision.equals("recommended") && advice.hasNonNull("yaml")) {
      out().println();
      AdviceText.yaml(advice).forEach(this::say);
      out().println();
    }
  }
}

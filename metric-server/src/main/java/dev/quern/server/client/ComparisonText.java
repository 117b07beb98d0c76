package dev.quern.server.client;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.terminal.Quantities;
import java.util.ArrayList;
import java.util.List;

/** Formats the comparison of a view with a table. */
public final class ComparisonText {
  private static final List<String> MISMATCHES =
      List.of("missing", "extra", "duplicate", "different", "rounded");

  private ComparisonText() {}

  public static List<String> lines(String view, JsonNode answer) {
    JsonNode verdict = answer.path("comparison");
    JsonNode rows = verdict.path("rows");
    String table = verdict.path("table").asText();
    String other = answer.hasNonNull("query_file") ? answer.path("query_file").asText() : view;
    String grain = columns(verdict, "key", "{name}");
    String by = grain.isEmpty() ? "in total" : "by " + grain;
    List<String> lines = new ArrayList<>();
    if (verdict.path("equal").asBoolean()) {
      long all = rows.path("equal").asLong() + rows.path("rounded").asLong();
      lines.add("%s equals %s, %s: %s".formatted(table, other, by, Quantities.count(all, "row")));
    } else {
      String equal = Quantities.count(rows.path("equal").asLong(), "row");
      lines.add("%s differs from %s, %s: %s equal".formatted(table, other, by, equal));
      MISMATCHES.stream()
          .filter(mismatch -> rows.path(mismatch).asLong() > 0)
          .forEach(mismatch -> lines.addAll(section(verdict, mismatch)));
    }
    verdict.path("notices").forEach(notice -> lines.add(notice.asText()));
    return lines;
  }

  private static List<String> section(JsonNode verdict, String mismatch) {
    long count = verdict.path("rows").path(mismatch).asLong();
    String columns = columns(verdict, mismatch, "{name} ({" + mismatch + ":count})");
    String heading =
        switch (mismatch) {
          case "missing" -> "missing from the table";
          case "extra" -> "extra in the table";
          case "duplicate" -> "with a duplicate key in the table";
          case "rounded" -> "merely rounded in " + columns;
          default -> "different in " + columns;
        };
    List<String> lines = new ArrayList<>(List.of(Quantities.count(count, "row") + " " + heading));
    verdict
        .path("examples")
        .valueStream()
        .filter(row -> row.path("outcome").asText().equals(mismatch))
        .forEach(row -> lines.add("  " + example(row, mismatch)));
    long shown = lines.size() - 1L;
    if (shown > 0 && shown < count) {
      lines.add("  and " + Quantities.count(count - shown) + " more");
    }
    return lines;
  }

  /** Lists the columns in which a flag is set, or a count is above zero. */
  private static String columns(JsonNode verdict, String field, String template) {
    return verdict
        .path("columns")
        .valueStream()
        .filter(column -> column.path(field).asLong() > 0)
        .map(JsonText.cell(template))
        .collect(joining(", "));
  }

  private static String example(JsonNode row, String mismatch) {
    String key =
        row.path("key")
            .propertyStream()
            .map(part -> part.getKey() + " = " + part.getValue().asText("NULL"))
            .collect(joining(", "));
    String values =
        row.path("values").valueStream().map(cell -> cell(cell, mismatch)).collect(joining("; "));
    return key.isEmpty() || values.isEmpty() ? key + values : key + ": " + values;
  }

  private static String cell(JsonNode cell, String mismatch) {
    String expected = cell.path("expected").asText("NULL");
    String actual = cell.path("actual").asText("NULL");
    return cell.path("column").asText()
        + " is "
        + switch (mismatch) {
          case "missing" -> expected;
          case "extra", "duplicate" -> actual;
          default -> actual + " in the table, " + expected + " in the view";
        };
  }
}

package dev.quern.server.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.terminal.Quantities;
import dev.quern.server.terminal.TextTable;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;

/** Prints the review of a query log. */
public final class LogReviewText {
  private static final int MAX_ROWS = 25;

  private LogReviewText() {}

  public static void printShapes(JsonNode review, PrintWriter out) {
    out.printf(
        "Read as %s.%n%s of %s queries match a view, in %s.%n",
        review.path("format").asText(),
        count(review, "matched"),
        count(review, "queries"),
        Quantities.count(review.path("shapes").size(), "shape"));
    print(
        review.path("shapes"),
        out,
        new TextTable(
            TextTable.number("queries"),
            TextTable.number("time"),
            TextTable.text("view"),
            TextTable.text("dimensions"),
            TextTable.text("measures"),
            TextTable.text("served by")),
        shape ->
            List.of(
                count(shape, "queries"),
                time(shape),
                shape.path("view").asText(),
                ListText.names(shape.path("dimensions")),
                ListText.names(shape.path("measures")),
                shape.hasNonNull("rollup")
                    ? shape.path("rollup").asText()
                    : "nothing: " + shape.path("reason").asText()));
    print(
        review.path("existing"),
        out,
        new TextTable(
            TextTable.text("existing rollup"),
            TextTable.text("view"),
            TextTable.number("rows"),
            TextTable.number("size"),
            TextTable.text("state")),
        rollup ->
            List.of(
                rollup.path("name").asText(),
                rollup.path("view").asText(),
                count(rollup, "rows"),
                Quantities.bytes(rollup.path("bytes").asLong()),
                rollup.path("reason").asText()));
  }

  public static void printUnmatched(JsonNode review, PrintWriter out) {
    print(
        review.path("unmatched"),
        out,
        new TextTable(
            TextTable.number("queries"),
            TextTable.number("time"),
            TextTable.number("first on line"),
            TextTable.text("not matched")),
        reason ->
            List.of(
                count(reason, "queries"),
                time(reason),
                reason.path("line").asText(),
                reason.path("reason").asText()));
  }

  private static void print(
      JsonNode rows, PrintWriter out, TextTable table, Function<JsonNode, List<String>> cells) {
    if (rows.isEmpty()) {
      return;
    }
    rows.valueStream().limit(MAX_ROWS).map(cells).forEach(table::add);
    out.println();
    table.print(out);
    if (rows.size() > MAX_ROWS) {
      out.println("and " + Quantities.count(rows.size() - MAX_ROWS) + " more");
    }
  }

  private static String count(JsonNode row, String field) {
    return Quantities.count(row.path(field).asLong());
  }

  private static String time(JsonNode row) {
    return row.path("total_ms").asDouble() == 0 ? "-" : AdviceText.time(row.path("total_ms"));
  }
}

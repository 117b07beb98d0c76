package dev.quern.server.client;

import static dev.quern.server.client.JsonText.cell;
import static dev.quern.server.client.JsonText.fill;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.quern.server.terminal.Quantities;
import dev.quern.server.terminal.TextTable;
import java.io.PrintWriter;
import java.util.function.UnaryOperator;

/** Prints the review of a query log. */
public final class LogReviewText {
  private static final int MAX_ROWS = 25;

  private LogReviewText() {}

  public static void print(JsonNode review, PrintWriter out) {
    String shapes = Quantities.count(review.path("shapes").size(), "shape");
    out.println(fill("Read as {format}.", review));
    out.println(
        fill("{matched:count} of {queries:count} queries match a view, in ", review)
            + shapes
            + ".");
    print(review.path("shapes"), LogReviewText::shapes, out);
    print(review.path("existing"), LogReviewText::existing, out);
    print(review.path("unmatched"), LogReviewText::unmatched, out);
  }

  private static void print(
      JsonNode rows, UnaryOperator<TextTable<JsonNode>> columns, PrintWriter out) {
    if (!rows.isEmpty()) {
      out.println();
      columns.apply(new TextTable<>(Iterables.limit(rows, MAX_ROWS))).lines().forEach(out::println);
    }
    if (rows.size() > MAX_ROWS) {
      out.println("and " + Quantities.count(rows.size() - MAX_ROWS) + " more");
    }
  }

  private static TextTable<JsonNode> shapes(TextTable<JsonNode> table) {
    return demand(table)
        .text("view", cell("{view}"))
        .text("dimensions", cell("{dimensions:list}"))
        .text("measures", cell("{measures:list}"))
        .text(
            "served by",
            it -> fill(it.hasNonNull("rollup") ? "{rollup}" : "nothing: {reason}", it));
  }

  private static TextTable<JsonNode> existing(TextTable<JsonNode> table) {
    return table
        .text("existing rollup", cell("{name}"))
        .text("view", cell("{view}"))
        .number("rows", cell("{rows:count}"))
        .number("size", cell("{bytes:bytes}"))
        .text("state", cell("{reason}"));
  }

  private static TextTable<JsonNode> unmatched(TextTable<JsonNode> table) {
    return demand(table)
        .number("first on line", cell("{line}"))
        .text("not matched", cell("{reason}"));
  }

  private static TextTable<JsonNode> demand(TextTable<JsonNode> table) {
    return table
        .number("queries", cell("{queries:count}"))
        .number(
            "time", it -> it.path("total_ms").asDouble() == 0 ? "-" : fill("{total_ms:time}", it));
  }
}

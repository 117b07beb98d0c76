package dev.quern.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.http.format.Csv;
import dev.quern.server.terminal.TextTable;
import java.io.PrintWriter;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways to print a query's answer. */
enum OutputFormat {
  TABLE,
  CSV,
  JSON;

  /** No decimal type has more places, so a number that does is a double and keeps its exponent. */
  private static final int MAX_PLACES = 38;

  void print(JsonNode answer, PrintWriter out) {
    switch (this) {
      case TABLE -> printTable(answer, out);
      case CSV -> printCsv(answer, out);
      case JSON -> out.println(answer);
    }
  }

  private static void printTable(JsonNode answer, PrintWriter out) {
    JsonNode rows = answer.path("rows");
    var table = new TextTable<>(rows);
    for (int i = 0; i < answer.path("columns").size(); i++) {
      int index = i;
      String name = answer.path("columns").path(index).path("name").asText();
      Function<JsonNode, String> cell =
          row -> row.path(index).isNull() ? "NULL" : text(row.path(index));
      boolean isNumeric = rows.valueStream().anyMatch(row -> row.path(index).isNumber());
      table = isNumeric ? table.number(name, cell) : table.text(name, cell);
    }
    table.lines().forEach(out::println);
  }

  private static void printCsv(JsonNode answer, PrintWriter out) {
    out.print(csvLine(answer.path("columns").valueStream().map(column -> column.path("name"))));
    answer.path("rows").forEach(row -> out.print(csvLine(row.valueStream())));
  }

  private static String text(JsonNode cell) {
    if (cell.isBigDecimal() && Math.abs(cell.decimalValue().scale()) <= MAX_PLACES) {
      return cell.decimalValue().toPlainString();
    }
    return cell.isContainerNode() ? cell.toString() : cell.asText();
  }

  private static String csvLine(Stream<JsonNode> cells) {
    return Csv.line(cells.map(OutputFormat::value).toArray());
  }

  private static @Nullable Object value(JsonNode cell) {
    if (cell.isNull()) {
      return null;
    }
    return cell.isNumber() ? cell.decimalValue() : text(cell);
  }
}

package dev.quern.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.http.format.Csv;
import dev.quern.server.terminal.TextTable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways to print a query's answer. */
enum OutputFormat {
  TABLE {
    @Override
    void print(JsonNode answer, PrintWriter out) {
      List<TextTable.Heading> headings = new ArrayList<>();
      for (JsonNode column : answer.path("columns")) {
        int index = headings.size();
        String name = column.path("name").asText();
        boolean numeric = answer.path("rows").valueStream().anyMatch(r -> r.path(index).isNumber());
        headings.add(numeric ? TextTable.number(name) : TextTable.text(name));
      }
      TextTable table = new TextTable(headings);
      for (JsonNode row : answer.path("rows")) {
        table.add(row.valueStream().map(cell -> cell.isNull() ? "NULL" : text(cell)).toList());
      }
      table.print(out);
    }
  },
  CSV {
    @Override
    void print(JsonNode answer, PrintWriter out) {
      out.print(csvLine(answer.path("columns").valueStream().map(column -> column.path("name"))));
      answer.path("rows").forEach(row -> out.print(csvLine(row.valueStream())));
    }
  },
  JSON {
    @Override
    void print(JsonNode answer, PrintWriter out) {
      out.println(answer);
    }
  };

  /** No decimal type has more places, so a number that does is a double and keeps its exponent. */
  private static final int MAX_PLACES = 38;

  abstract void print(JsonNode answer, PrintWriter out);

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

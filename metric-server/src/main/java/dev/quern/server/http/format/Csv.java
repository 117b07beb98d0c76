package dev.quern.server.http.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.model.table.Column;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes RFC 4180 CSV that is safe to open in a spreadsheet: text that could be run as a formula
 * gets a leading apostrophe. NULL is an empty cell, and empty text is {@code ""}.
 */
public final class Csv {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[=+\\-@＝＋－＠]");

  /** Semicolons and tabs are quoted too, since spreadsheets in some regions split on them. */
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]|^\\s|\\s$|^$");

  private Csv() {}

  public static void write(List<Column> columns, List<@Nullable Object[]> rows, OutputStream out)
      throws IOException {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    text.write(line(columns.stream().map(Column::name).toArray()));
    for (@Nullable Object[] row : rows) {
      text.write(line(row));
    }
    text.flush();
  }

  /** Returns one row, with its line ending. */
  public static String line(@Nullable Object[] row) {
    StringJoiner line = new StringJoiner(",", "", "\r\n");
    for (Object value : row) {
      line.add(cell(value));
    }
    return line.toString();
  }

  private static String cell(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Double number && Double.isFinite(number)) {
      return BigDecimal.valueOf(number).toPlainString();
    }
    if (value instanceof Long) {
      return value.toString();
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    return text(value.toString());
  }

  private static String text(String value) {
    String inert = FORMULA.matcher(value).lookingAt() ? "'" + value : value;
    return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
  }
}

package dev.quern.warehouse.config;

import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.InvalidValue;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.model.yaml.YamlValue;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the {@code tables} block of {@code quern.yaml}. */
public final class FileOptionsReader {
  private static final AllowedKeys KEYS =
      AllowedKeys.of(
          "a table's read options",
          "delimiter",
          "encoding",
          "decimal",
          "thousands",
          "date_format",
          "timestamp_format",
          "header_row",
          "footer_rows",
          "null_values",
          "columns");
  private static final String TYPE_HINT =
      "use text, bigint, 'decimal(18,2)', double, boolean, date, timestamp or timestamptz";
  private static final ZonedDateTime SAMPLE = ZonedDateTime.parse("2024-01-31T22:30:00Z");

  private FileOptionsReader() {}

  public static Map<TableName, FileOptions> read(YamlValue tables) {
    Map<TableName, FileOptions> options = new HashMap<>();
    for (Map.Entry<String, YamlValue> entry : tables.entries().entrySet()) {
      TableName table =
          new TableName(List.of(entry.getKey().toLowerCase(Locale.ROOT).split("\\.", -1)));
      YamlMapping block = entry.getValue().block(KEYS).orElse(null);
      if (block != null && options.put(table, table(block)) != null) {
        entry.getValue().fault("repeats table " + table);
      }
    }
    return Map.copyOf(options);
  }

  private static FileOptions table(YamlMapping table) {
    Character decimal = table.get("decimal", text -> mark(text, ".,")).orElse(null);
    Character thousands =
        table.get("thousands", text -> text.isEmpty() ? ' ' : mark(text, ".,'")).orElse(null);
    if (decimal != null && decimal.equals(thousands)) {
      table.faultAt("thousands", "'thousands' must differ from 'decimal'");
    }
    return new FileOptions(
        new FileOptions.Layout(
            table.get("delimiter", FileOptionsReader::delimiter).orElse(null),
            table.get("encoding", FileOptionsReader::encoding).orElse(null),
            table.get("header_row", text -> number(text, 1)).orElse(null),
            table.get("footer_rows", text -> number(text, 0)).orElse(null)),
        new FileOptions.Formats(
            decimal,
            thousands,
            table.get("date_format", FileOptionsReader::dateFormat).orElse(null),
            table.get("timestamp_format", FileOptionsReader::timestampFormat).orElse(null),
            table.get("null_values").map(YamlValue::texts).orElse(null)),
        table.get("columns").map(FileOptionsReader::columns).orElse(Map.of()));
  }

  private static Map<String, DataType> columns(YamlValue columns) {
    Map<String, DataType> types = new HashMap<>();
    for (Map.Entry<String, YamlValue> entry : columns.entries().entrySet()) {
      String name = entry.getKey().toLowerCase(Locale.ROOT);
      entry.getValue().as(FileOptionsReader::type).ifPresent(type -> types.put(name, type));
    }
    return types;
  }

  private static DataType type(String text) {
    String name = text.toLowerCase(Locale.ROOT);

    return switch (name) {
      case "text", "string", "varchar" -> DataType.TEXT;
      case "bigint", "integer", "int" -> DataType.BIGINT;
      case "double", "boolean", "date", "timestamp", "timestamptz" ->
          DataType.of(DataType.Kind.valueOf(name.toUpperCase(Locale.ROOT)));
      default -> DataType.parseDecimal(name).orElseThrow(() -> new InvalidValue(TYPE_HINT));
    };
  }

  /** A quoted tab arrives as empty text, since values are stripped. */
  private static char delimiter(String text) {
    return Set.of("", "tab", "\\t").contains(text) ? '\t' : mark(text, ",;|:^~");
  }

  private static char mark(String text, String choices) {
    if (text.length() != 1 || !choices.contains(text)) {
      throw new InvalidValue("use one of the characters " + choices + " in quotes");
    }
    return text.charAt(0);
  }

  private static int number(String text, int least) {
    if (!text.matches("\\d{1,4}") || Integer.parseInt(text) < least) {
      throw new InvalidValue("use a whole number from " + least + " to 9999");
    }
    return Integer.parseInt(text);
  }

  private static Charset encoding(String text) {
    try {
      return Charset.forName(text.equalsIgnoreCase("latin-1") ? "ISO-8859-1" : text);
    } catch (IllegalArgumentException e) {
      throw new InvalidValue("use an encoding such as utf-8, utf-16 or windows-1252");
    }
  }

  private static String dateFormat(String pattern) {
    return format(pattern, LocalDate::from, "dd/MM/yyyy");
  }

  private static String timestampFormat(String pattern) {
    return format(pattern, LocalDateTime::from, "dd/MM/yyyy HH:mm:ss");
  }

  /** A pattern must read back what it writes, which catches {@code mm} typed for months. */
  private static String format(String pattern, TemporalQuery<?> wanted, String example) {
    try {
      DateTimeFormatter formatter = FileOptions.formatter(pattern);
      formatter.parse(formatter.format(SAMPLE), wanted);
      return pattern;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new InvalidValue("use a pattern such as " + example);
    }
  }
}

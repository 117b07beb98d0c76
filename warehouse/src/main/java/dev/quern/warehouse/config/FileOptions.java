package dev.quern.warehouse.config;

import dev.quern.model.table.DataType;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How one table's CSV and JSON files are written. Whatever is null is found from the files.
 *
 * @param columns types by column name in lower case
 */
public record FileOptions(Layout layout, Formats formats, Map<String, DataType> columns) {
  public static final FileOptions NONE =
      new FileOptions(
          new Layout(null, null, null, null), new Formats(null, null, null, null, null), Map.of());

  /**
   * How a file is split into rows and fields.
   *
   * @param headerRow the line that names the columns, counted from 1
   * @param footerRows how many rows at the end of each file are not data
   */
  public record Layout(
      @Nullable Character delimiter,
      @Nullable Charset encoding,
      @Nullable Integer headerRow,
      @Nullable Integer footerRows) {}

  /** How numbers, times and NULL are spelt. */
  public record Formats(
      @Nullable Character decimal,
      @Nullable Character thousands,
      @Nullable String dateFormat,
      @Nullable String timestampFormat,
      @Nullable List<String> nullValues) {}

  /** Sorts the columns, so that equal options have the same text. */
  public FileOptions {
    columns = Collections.unmodifiableMap(new TreeMap<>(columns));
  }

  /** Returns the text that checkpoints store a digest of. Changing it rebuilds every rollup. */
  public String signature() {
    if (equals(NONE)) {
      return "";
    }
    return "ReadOptions[delimiter=%s, encoding=%s, decimal=%s, thousands=%s, dateFormat=%s"
            .formatted(
                layout.delimiter,
                layout.encoding,
                formats.decimal,
                formats.thousands,
                formats.dateFormat)
        + ", timestampFormat=%s, headerRow=%s, footerRows=%s, nullValues=%s, columns=%s]"
            .formatted(
                formats.timestampFormat,
                layout.headerRow,
                layout.footerRows,
                formats.nullValues,
                columns);
  }

  /** Returns the parser for a date or timestamp pattern. It refuses days that do not exist. */
  public static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.US)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}

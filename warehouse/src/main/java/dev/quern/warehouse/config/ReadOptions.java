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
 * How one table's CSV files are written. Whatever is null is found from the files.
 *
 * @param headerRow the line that names the columns, counted from 1
 * @param footerRows how many rows at the end of each file are not data
 * @param columns types by column name in lower case
 */
public record ReadOptions(
    @Nullable Character delimiter,
    @Nullable Charset encoding,
    @Nullable Character decimal,
    @Nullable Character thousands,
    @Nullable String dateFormat,
    @Nullable String timestampFormat,
    @Nullable Integer headerRow,
    @Nullable Integer footerRows,
    @Nullable List<String> nullValues,
    Map<String, DataType> columns) {
  public static final ReadOptions NONE =
      new ReadOptions(null, null, null, null, null, null, null, null, null, Map.of());

  /** Sorts the columns, so that equal options have the same text. */
  public ReadOptions {
    columns = Collections.unmodifiableMap(new TreeMap<>(columns));
  }

  /** The reader of a date or timestamp format. It refuses days that do not exist. */
  public static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.US)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}

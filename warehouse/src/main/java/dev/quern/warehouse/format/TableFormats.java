package dev.quern.warehouse.format;

import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the table formats on the class path. */
public final class TableFormats {
  private static final List<TableFormat> ALL =
      ServiceLoader.load(TableFormat.class, TableFormat.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparing(TableFormat::isFallback))
          .toList();

  private TableFormats() {}

  /** Returns the first format that recognizes a table. */
  public static TableFormat of(TableLocation location) {
    for (TableFormat format : ALL) {
      if (format.recognizes(location)) {
        return format;
      }
    }
    throw DataFile.unreadable(location.name(), "it is in no table format that Quern reads");
  }
}

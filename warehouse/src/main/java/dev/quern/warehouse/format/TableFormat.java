package dev.quern.warehouse.format;

import java.util.Optional;

/**
 * A way of storing a table as files, such as plain files, Delta or Iceberg. Each is a plug-in that
 * {@link TableFormats} finds through {@code META-INF/services}.
 */
public interface TableFormat {
  /** Whether the table is in this format. This runs for every query, so it must be cheap. */
  boolean recognizes(TableLocation location);

  /** Whether this format is asked only after all others have declined. */
  default boolean isFallback() {
    return false;
  }

  /** Returns a handle that the engine keeps for one table, and that may cache what it has read. */
  TableHandle newHandle();

  /** One table of a format. Safe for concurrent use. */
  interface TableHandle {
    /**
     * Returns the latest committed version, or empty if the location holds no table yet. This runs
     * for every query, so an unchanged table should give the same object at little cost.
     *
     * @throws dev.quern.model.error.QuernException with {@code UNREADABLE_SOURCE} if the files are
     *     not a whole version of the table
     */
    Optional<TableVersion> pin(TableLocation location, FileInspector engine);
  }
}

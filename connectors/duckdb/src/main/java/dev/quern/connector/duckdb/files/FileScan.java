package dev.quern.connector.duckdb.files;

import java.util.List;
import java.util.Optional;

/** Writes the SQL that reads a file. Files with equal scans share one call of the reader. */
interface FileScan {
  /** Returns a FROM item, and any WHERE, that reads a SQL list of paths as the table. */
  String from(String paths, List<FileColumn> table);

  /** Returns SQL for a column in the table's type for it, or empty if the file lacks it. */
  Optional<String> select(FileColumn column);

  /** Whether the file's writer is known to mean text by a folder such as {@code name=NULL}. */
  default boolean followsHive() {
    return false;
  }
}

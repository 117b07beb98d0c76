package dev.quern.connector.duckdb.files;

import java.util.List;
import java.util.Optional;

/** How to read a file. Files with equal scans are read by one call of the engine's reader. */
interface FileScan {
  /** A FROM item, with any WHERE clause, that reads a SQL list of paths as the table's columns. */
  String from(String paths, List<FileColumn> table);

  /** The expression for a column of the table in that column's type, if the file has it. */
  Optional<String> select(FileColumn column);

  /** Whether the file's writer is known to mean text by a folder such as {@code name=NULL}. */
  default boolean followsHive() {
    return false;
  }
}

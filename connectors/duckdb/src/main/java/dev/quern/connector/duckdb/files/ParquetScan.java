package dev.quern.connector.duckdb.files;

import dev.quern.model.error.QuernException;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads Parquet files that share one schema and one interpretation of it.
 *
 * @param sources the files' columns by key
 */
record ParquetScan(
    List<ParquetFooter.Element> schema, Map<String, Source> sources, boolean followsHive)
    implements FileScan {
  record Source(String name, StoredValue value, boolean hasFalseStatistics) {
    /** DuckDB consults statistics and Bloom filters for a bare column, but not through TRY. */
    String sql() {
      return hasFalseStatistics ? "try(" + Sql.name(name) + ")" : Sql.name(name);
    }
  }

  /** Reads the whole file, so use it only to explain a failure. */
  static boolean isDamaged(DataFile file, MetadataQueries engine) {
    try {
      engine.count("SELECT count(hash(whole_row)) FROM " + read(file) + " AS whole_row");
      return false;
    } catch (QuernException e) {
      engine.checkRunning();
      return true;
    }
  }

  @Override
  public String from(String paths, List<FileColumn> table) {
    return read(paths);
  }

  @Override
  public Optional<String> select(FileColumn column) {
    return Optional.ofNullable(sources.get(column.key()))
        .map(source -> source.value().as(source.sql(), column));
  }

  static String read(DataFile file) {
    return read(ScanSql.literal(file.path()));
  }

  /** Most writers leave NaN out of their statistics, so DuckDB must not skip rows by them. */
  private static String read(String paths) {
    return "read_parquet(" + paths + ", hive_partitioning = false, can_have_nan = true)";
  }
}

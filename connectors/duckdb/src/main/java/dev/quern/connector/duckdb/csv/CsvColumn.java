package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Describes how one column of a CSV file is read.
 *
 * @param name empty for a field that is left out
 * @param type {@code UNKNOWN} where there is no value
 * @param rewrites whether some value must be respelt for the engine
 * @param variant tells apart the readings that one column of one type can have
 * @param fault why the column cannot be read; the file's other columns still can
 */
public record CsvColumn(
    String name,
    DataType type,
    Standardizer standardize,
    boolean rewrites,
    int variant,
    @Nullable String fault) {
  interface Standardizer {
    @Nullable String apply(String cell, boolean quoted);
  }
}

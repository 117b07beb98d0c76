package dev.quern.connector.duckdb.files;

import dev.quern.warehouse.format.DataFile;
import java.util.List;
import java.util.Map;

/**
 * What one version of a file holds.
 *
 * @param literal the path that the engine reads, as SQL: the file's own or that of a clean copy
 * @param interpretation changes when other files of the table give this one's values another
 *     meaning
 * @param folders the values that the file's partition folders give it, by column key
 */
record FileContents(
    DataFile file,
    List<FileColumn> fields,
    long rows,
    FileScan scan,
    String literal,
    String interpretation,
    Map<String, Partitions.Value> folders) {

  FileContents within(Map<String, Partitions.Value> values, String folderInterpretation) {
    return new FileContents(
        file, fields, rows, scan, literal, interpretation + folderInterpretation, values);
  }
}

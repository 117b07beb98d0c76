package dev.quern.connector.duckdb.csv;

import dev.quern.model.text.TextReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.BitSet;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Describes how a CSV file is written.
 *
 * @param preamble the number of lines above the header
 */
record CsvDialect(Charset encoding, char delimiter, int preamble) {
  /** Opens a file at its header. */
  BufferedReader open(Path file) throws IOException {
    BufferedReader text = new BufferedReader(TextReader.open(Gzip.open(file), encoding));
    try {
      for (int i = 0; i < preamble; i++) {
        text.readLine();
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }

  CSVParser parse(Reader text) throws IOException {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(delimiter)
        .setIgnoreSurroundingSpaces(true)
        .get()
        .parse(text);
  }

  /** In a file of one column, quotes are all that tells a row without a value from a blank line. */
  static boolean isBlank(CSVRecord row, BitSet quoted, int columns) {
    return isBlank(row) && (columns > 1 || quoted.isEmpty());
  }

  static boolean isBlank(CSVRecord row) {
    for (String cell : row.values()) {
      if (!CellTypes.trim(cell).isEmpty()) {
        return false;
      }
    }
    return true;
  }
}

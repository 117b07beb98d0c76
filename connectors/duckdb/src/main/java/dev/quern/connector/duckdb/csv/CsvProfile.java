package dev.quern.connector.duckdb.csv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/**
 * The result of scanning a whole CSV file. Its types depend on the table's other files; see {@link
 * CsvSchemaInference}.
 *
 * @param tidy whether the file is plain UTF-8 with one row on each line, and nothing to trim or
 *     leave out
 */
public record CsvProfile(CsvDialect dialect, List<ColumnProfile> columns, long rows, boolean tidy) {

  /** Whether some field is a pair of quotes with nothing between them. */
  public boolean hasQuotedEmpty() {
    return columns.stream().anyMatch(column -> column.hasQuotedEmpty);
  }

  public char delimiter() {
    return dialect.delimiter();
  }

  /** Whether the engine can read the file as it is, or needs a clean copy. */
  public boolean isClean(List<CsvColumn> readAs) {
    return rows == 0 || (tidy && readAs.stream().noneMatch(CsvColumn::rewrites));
  }

  /**
   * Writes the file again as the engine reads it: UTF-8, commas, a header and standard spellings.
   */
  public void writeCleanCopy(Path file, List<CsvColumn> readAs, Path copy, Runnable checkRunning)
      throws IOException {
    CSVFormat format = CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();
    try (TrackingReader text = new TrackingReader(dialect.open(file), delimiter());
        CSVParser parser = dialect.parse(text);
        CSVPrinter out = format.print(Files.newBufferedWriter(copy))) {
      out.printRecord(IntStream.range(0, readAs.size()).boxed());
      Iterator<CSVRecord> records = parser.iterator();
      for (long index = 0; index <= rows && records.hasNext(); ) {
        CSVRecord row = records.next();
        BitSet quoted = text.quotedIn(row);
        if (!CsvDialect.isBlank(row, quoted, readAs.size()) && index++ > 0) {
          for (int i = 0; i < readAs.size(); i++) {
            CsvColumn.Standardizer standardize = readAs.get(i).standardize();
            out.print(i < row.size() ? standardize.apply(row.get(i), quoted.get(i)) : null);
          }
          out.println();
        }
        checkRunning.run();
      }
    }
  }
}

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

/** Writes a file again as the engine reads it: UTF-8, commas, a header and standard spellings. */
public final class CleanCopy {
  private CleanCopy() {}

  public static void write(
      Path file, CsvProfile profile, List<CsvColumn> columns, Path copy, Runnable checkRunning)
      throws IOException {
    CSVFormat format = CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();
    try (QuoteTracker text = new QuoteTracker(profile.dialect().open(file), profile.delimiter());
        CSVParser parser = profile.dialect().parse(text);
        CSVPrinter out = format.print(Files.newBufferedWriter(copy))) {
      out.printRecord(IntStream.range(0, columns.size()).boxed());
      Iterator<CSVRecord> rows = parser.iterator();
      for (long index = 0; index <= profile.rows() && rows.hasNext(); ) {
        CSVRecord row = rows.next();
        BitSet quoted = text.quotedIn(row);
        if (!CsvDialect.isBlank(row, quoted, columns.size()) && index++ > 0) {
          for (int i = 0; i < columns.size(); i++) {
            out.print(
                i < row.size()
                    ? columns.get(i).standardize().apply(row.get(i), quoted.get(i))
                    : null);
          }
          out.println();
        }
        checkRunning.run();
      }
    }
  }
}

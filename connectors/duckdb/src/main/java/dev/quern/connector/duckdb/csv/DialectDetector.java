package dev.quern.connector.duckdb.csv;

import dev.quern.model.text.TextReader;
import dev.quern.warehouse.config.FileOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Finds a file's delimiter and header from its first rows. */
final class DialectDetector {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
  private static final int SAMPLE_ROWS = 100;
  private static final Pattern SEP = Pattern.compile("(?i)\"?sep=([,;\t|])\"?[,;\t| ]*");

  private DialectDetector() {}

  /** A row that is not blank, with the number of lines above it. */
  private record Row(int linesAbove, List<String> cells) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    boolean hasValues() {
      return cells.stream().anyMatch(ValueKind::isTyped);
    }
  }

  /** A dialect, with the number of sampled rows that it splits as it does the header. */
  private record Candidate(CsvDialect dialect, long evenRows) {}

  static CsvDialect detect(Path file, FileOptions options) throws IOException {
    Charset encoding = TextReader.encodingOf(() -> Gzip.open(file), options.layout().encoding());
    Character stated = options.layout().delimiter();
    Integer headerRow = options.layout().headerRow();
    List<Character> delimiters = stated == null ? DELIMITERS : List.of(stated);
    int preamble = 0;
    try (BufferedReader text = new BufferedReader(TextReader.open(Gzip.open(file), encoding))) {
      Matcher sep = SEP.matcher(String.valueOf(text.readLine()));
      if (sep.matches()) {
        delimiters = List.of(sep.group(1).charAt(0));
        preamble = 1;
      }
    }
    preamble = headerRow == null ? preamble : Math.max(preamble, headerRow - 1);
    List<Candidate> candidates = new ArrayList<>();
    for (char delimiter : delimiters) {
      List<Row> rows = sample(file, new CsvDialect(encoding, delimiter, preamble));
      if (!rows.isEmpty()) {
        rows = rows.subList(headerRow == null ? titleRows(rows) : 0, rows.size());
        int width = rows.get(0).cells().size();
        long even =
            width == 1 ? 0 : rows.stream().filter(row -> row.cells().size() == width).count();
        candidates.add(
            new Candidate(new CsvDialect(encoding, delimiter, rows.get(0).linesAbove()), even));
      }
    }
    return candidates.isEmpty()
        ? new CsvDialect(encoding, delimiters.get(0), preamble)
        : best(candidates);
  }

  /** Picks the most even split. An uneven file is left to the scan, which names the bad line. */
  private static CsvDialect best(List<Candidate> candidates) {
    candidates.sort(Comparator.comparingLong(Candidate::evenRows).reversed());
    Candidate best = candidates.get(0);
    if (candidates.size() > 1
        && best.evenRows() > 0
        && best.evenRows() == candidates.get(1).evenRows()) {
      throw MalformedFileException.settledBy(
          "on line %s both %s and %s could be its delimiter"
              .formatted(best.dialect().preamble() + 1, name(best), name(candidates.get(1))),
          "'delimiter'");
    }
    return best.dialect();
  }

  /**
   * Counts the title rows above the header. Rows are skipped only above a clear header, so that no
   * data is taken for one.
   */
  private static int titleRows(List<Row> rows) {
    long width = rows.stream().mapToLong(Row::filled).max().orElse(0);
    int index = 0;
    while (isTitle(rows.get(index), width)) {
      index++;
    }
    Row header = rows.get(index);
    if (index == 0 || header.hasValues() || header.filled() < width - 1) {
      return 0;
    }
    List<Row> below = rows.subList(index + 1, rows.size());
    boolean setApart = header.linesAbove() > rows.get(index - 1).linesAbove() + 1;
    boolean even =
        below.stream().filter(row -> row.cells().size() == header.cells().size()).count() * 2
            > below.size();
    return even && (setApart || below.stream().anyMatch(Row::hasValues)) ? index : 0;
  }

  private static boolean isTitle(Row row, long width) {
    return row.filled() < width
        && !row.cells().get(0).isEmpty()
        && (row.filled() <= 2 || row.filled() * 2 <= width);
  }

  private static List<Row> sample(Path file, CsvDialect dialect) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (CSVParser parser = dialect.parse(dialect.open(file))) {
      Iterator<CSVRecord> records = parser.iterator();
      for (long line = 0;
          rows.size() < SAMPLE_ROWS && records.hasNext();
          line = parser.getCurrentLineNumber()) {
        CSVRecord row = records.next();
        if (!CsvDialect.isBlank(row)) {
          rows.add(
              new Row(dialect.preamble() + (int) line, row.stream().map(CellTypes::trim).toList()));
        }
      }
    } catch (UncheckedIOException e) {
      // Quotes that do not fit this delimiter end the sample.
      if (!(e.getCause() instanceof CSVException)) {
        throw e;
      }
    }
    return rows;
  }

  private static String name(Candidate candidate) {
    char delimiter = candidate.dialect().delimiter();
    return delimiter == '\t' ? "a tab" : "'" + delimiter + "'";
  }
}

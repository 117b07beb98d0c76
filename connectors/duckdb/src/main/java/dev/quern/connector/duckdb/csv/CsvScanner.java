package dev.quern.connector.duckdb.csv;

import dev.quern.warehouse.config.FileOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Reads every row of a file to check its shape and profile its values, since a sample would miss a
 * rare value.
 */
public final class CsvScanner {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?i)(?:grand |sub)?totals?:?|(?:sum|summe|gesamt|gesamtsumme|totaal|totale):?");

  private final CsvDialect dialect;
  private final FileOptions options;
  private final List<String> header;
  private final List<ColumnProfile> columns = new ArrayList<>();

  /** The latest rows are held back, since they may turn out to be the footer. */
  private final Deque<Row> held = new ArrayDeque<>();

  private long rows;
  private boolean tidy;

  private record Row(long line, List<String> cells, BitSet quoted) {}

  private CsvScanner(CsvDialect dialect, FileOptions options, CSVRecord header) {
    this.dialect = dialect;
    this.options = options;
    this.header = header.stream().map(name -> CellTypes.trim(name).strip()).toList();
    this.tidy = dialect.preamble() == 0 && dialect.encoding().equals(StandardCharsets.UTF_8);
    for (String name : this.header) {
      // Data frames save their row labels in a first column without a name.
      columns.add(
          new ColumnProfile(name.isEmpty() && columns.isEmpty() ? "column1" : name, options));
    }
  }

  /** Scans a file, calling {@code checkRunning} now and then so that it can stop the scan. */
  public static CsvProfile scan(Path file, FileOptions options, Runnable checkRunning)
      throws IOException {
    CsvDialect dialect = DialectDetector.detect(file, options);
    long line = 0;
    try (TrackingReader text = new TrackingReader(dialect.open(file), dialect.delimiter());
        CSVParser parser = dialect.parse(text)) {
      Iterator<CSVRecord> records = parser.iterator();
      CSVRecord header = records.hasNext() ? records.next() : null;
      if (header == null || CsvDialect.isBlank(header)) {
        return new CsvProfile(dialect, List.of(), 0, /* tidy= */ true);
      }
      CsvScanner scanner = new CsvScanner(dialect, options, header);
      scanner.checkNames();
      for (line = parser.getCurrentLineNumber();
          records.hasNext();
          line = parser.getCurrentLineNumber()) {
        CSVRecord row = records.next();
        scanner.hold(row, text.quotedIn(row), dialect.preamble() + line + 1);
        scanner.tidy &= parser.getCurrentLineNumber() <= row.getRecordNumber();
        checkRunning.run();
      }
      scanner.tidy &= !text.sawPadding() && !Gzip.isCompressed(file);
      return scanner.finish();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw new MalformedFileException(
            "the double quotes from line "
                + (dialect.preamble() + line + 1)
                + " on do not pair up; correct them, unless the file is still being written");
      }
      throw e;
    }
  }

  private void checkNames() {
    Set<String> seen = new HashSet<>();
    for (ColumnProfile column : columns) {
      if (column.name.indexOf('\0') >= 0 || column.name.startsWith("PK\3\4")) {
        throw MalformedFileException.settledBy(
            "line 1 is not text; save the file as CSV", "'encoding'");
      }
      if (!column.name.isEmpty() && !seen.add(column.key())) {
        throw headerFault("names column '" + column.name + "' twice");
      }
    }
  }

  private void hold(CSVRecord row, BitSet quoted, long line) {
    if (CsvDialect.isBlank(row, quoted, columns.size())) {
      tidy = false;
      return;
    }
    held.add(new Row(line, Arrays.asList(row.values()), quoted));
    if (held.size() > Objects.requireNonNullElse(options.layout().footerRows(), 1)) {
      Row above = held.remove();
      if (options.layout().footerRows() == null
          && TOTAL.matcher(above.cells().get(0)).matches()
          && isTotal(above)) {
        throw MalformedFileException.settledBy(
            "line " + above.line() + " is a total with more rows below it; remove it",
            "'footer_rows'");
      }
      add(above);
    }
  }

  private void add(Row row) {
    List<String> cells = row.cells();
    if (cells.size() != header.size()) {
      tidy = false;
      if (!differsByTrailingDelimiters(cells)) {
        throw MalformedFileException.settledBy(
            "line %s has %s fields but the header has %s; unless the file is still being written, correct the line"
                .formatted(row.line(), cells.size(), header.size()),
            "'delimiter', 'header_row' or 'footer_rows'");
      }
    }
    if (header.size() > 1 && cells.get(0).endsWith(header.get(0)) && repeatsHeader(cells)) {
      throw new MalformedFileException("line " + row.line() + " repeats the header; remove it");
    }
    for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
      columns.get(i).add(cells.get(i), row.quoted().get(i), row.line());
    }
    rows++;
  }

  /** Only the header may have spare delimiters, since a longer row could hold a stray one. */
  private boolean differsByTrailingDelimiters(List<String> cells) {
    return cells.size() < header.size()
        && header.stream().skip(cells.size()).allMatch(String::isEmpty);
  }

  private boolean repeatsHeader(List<String> cells) {
    return cells.stream().map(cell -> cell.replace("\uFEFF", "").strip()).toList().equals(header);
  }

  private CsvProfile finish() {
    if (options.layout().footerRows() == null && !held.isEmpty() && !isTotal(held.element())) {
      add(held.remove());
    }
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name.isEmpty() && columns.get(i).values > 0) {
        throw headerFault("has no name for column " + (i + 1));
      }
    }
    if (options.layout().headerRow() == null && headerLooksLikeData()) {
      throw headerFault("holds values");
    }
    return new CsvProfile(dialect, columns, rows, tidy && held.isEmpty());
  }

  /**
   * Whether a row is a total: it adds up, and its label stands in a column of numbers or dates. In
   * a column of names, "Total" could be a name.
   */
  private boolean isTotal(Row row) {
    List<String> cells = row.cells().stream().limit(columns.size()).map(CellTypes::trim).toList();
    int first = (int) cells.stream().takeWhile(String::isEmpty).count();
    if (rows == 0 || first == cells.size()) {
      return false;
    }
    if (first == 0 && isNote(cells)) {
      throw MalformedFileException.settledBy(
          "line " + row.line() + " looks like a note below the rows", "'footer_rows'");
    }
    boolean labelled = TOTAL.matcher(cells.get(first)).matches();
    List<Integer> filled =
        IntStream.range(labelled ? first + 1 : first, cells.size())
            .filter(i -> !cells.get(i).isEmpty())
            .boxed()
            .toList();
    long sums =
        filled.stream().filter(i -> columns.get(i).sumsTo(cells.get(i), labelled ? 1 : 2)).count();
    boolean addsUp = sums > 0 && sums == filled.size();
    if (labelled && addsUp && columns.get(first).isWhollyTyped()) {
      return true;
    }
    boolean hasNewGap =
        IntStream.range(0, cells.size())
            .anyMatch(i -> row.cells().get(i).isEmpty() && !columns.get(i).hasEmpty);
    boolean onlyValues = filled.stream().allMatch(i -> ValueKind.isTyped(cells.get(i)));
    if (labelled
        ? sums > 0 || hasNewGap || columns.get(first).isTyped()
        : sums > 0 && first > 0 && hasNewGap && onlyValues) {
      throw MalformedFileException.settledBy(
          "line "
              + row.line()
              + " looks like a total, which would be counted twice, but may be a row like the others",
          "'footer_rows' to 1 to leave it out or 0 to keep it");
    }
    return false;
  }

  private boolean isNote(List<String> cells) {
    return columns.size() > 1
        && columns.get(0).isTyped()
        && !ValueKind.isTyped(cells.get(0))
        && cells.stream().skip(1).allMatch(String::isEmpty);
  }

  /** Whether the header holds values. Years do not count, since people name columns after them. */
  private boolean headerLooksLikeData() {
    List<String> names =
        IntStream.range(0, header.size())
            .filter(i -> columns.get(i).isTyped() || columns.get(i).values == 0)
            .mapToObj(header::get)
            .filter(name -> !name.isEmpty())
            .toList();
    return names.stream().allMatch(ValueKind::isTyped)
        && names.stream().anyMatch(name -> !name.matches("(19|20)\\d\\d"));
  }

  private MalformedFileException headerFault(String cause) {
    return MalformedFileException.settledBy(
        "line " + (dialect.preamble() + 1) + " " + cause + "; the header must name the columns",
        "'header_row'");
  }
}

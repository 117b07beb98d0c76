package dev.quern.connector.duckdb.csv;

import dev.quern.warehouse.config.FileOptions;
import java.util.List;
import java.util.Set;

/**
 * The words that stand for NULL.
 *
 * @param outsideText the words that are real values in a column of text, as NA is for Namibia
 * @param evenInQuotes whether the user listed the words, so that they also count in quotes
 */
record NullSpellings(Set<String> anywhere, Set<String> outsideText, boolean evenInQuotes) {
  static NullSpellings of(FileOptions options) {
    List<String> stated = options.formats().nullValues();
    return stated == null
        ? new NullSpellings(
            Set.of("NULL", "null", "N/A", "n/a", "#N/A", "\\N"), Set.of("NA", "-"), false)
        : new NullSpellings(Set.copyOf(stated), Set.of(), true);
  }

  /** Whether a field of a column of text is NULL. Quotes are how writers tell the two apart. */
  boolean inText(String cell, boolean quoted) {
    return quoted
        ? evenInQuotes && anywhere.contains(cell)
        : cell.isEmpty() || anywhere.contains(cell);
  }
}

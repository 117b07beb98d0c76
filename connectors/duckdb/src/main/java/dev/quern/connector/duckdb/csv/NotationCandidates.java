package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Compares how well the notations of one kind of value read one column of a file. */
final class NotationCandidates {
  final List<NotationStats> notations;

  /** Counts the values that at least one notation reads. */
  long fits;

  /** Holds the first value that two notations read differently. */
  @Nullable CsvCell firstAmbiguous;

  NotationCandidates(List<Notation> notations, @Nullable DataType declared) {
    this.notations =
        notations.stream().map(notation -> new NotationStats(notation, declared)).toList();
  }

  /** Notes a value and returns one of its readings, or null if it has none. */
  @Nullable String add(String value, long line) {
    String reading = null;
    for (NotationStats stats : notations) {
      String standard = stats.add(value, line);
      if (reading == null) {
        reading = standard;
      } else if (firstAmbiguous == null && standard != null && !standard.equals(reading)) {
        firstAmbiguous = new CsvCell(line, value);
      }
    }
    fits += reading == null ? 0 : 1;
    return reading;
  }

  /** Returns the index of the notation that reads the most values, or empty for a tie. */
  OptionalInt leader() {
    if (notations.size() == 1 || notations.get(0).fits > notations.get(1).fits) {
      return OptionalInt.of(0);
    }
    return notations.get(1).fits > notations.get(0).fits ? OptionalInt.of(1) : OptionalInt.empty();
  }
}

package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What the notations of one family make of one column of a file. */
final class NotationCandidates {
  final List<NotationStats> notations;

  /** The values that at least one notation reads. */
  long fits;

  /** The first value that has two readings. */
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

  /** The place of the notation that reads more values than its rival, if one does. */
  OptionalInt leader() {
    if (notations.size() == 1 || notations.get(0).fits > notations.get(1).fits) {
      return OptionalInt.of(0);
    }
    return notations.get(1).fits > notations.get(0).fits ? OptionalInt.of(1) : OptionalInt.empty();
  }
}

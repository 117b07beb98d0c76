package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Compares how well the notations of one kind of value read one column of a file. */
final class NotationCandidates {
  final List<Stats> notations;

  /** Counts the values that at least one notation reads. */
  long fits;

  /** Holds the first value that two notations read differently. */
  @Nullable CsvCell firstAmbiguous;

  NotationCandidates(List<Notation> notations, @Nullable DataType declared) {
    this.notations = notations.stream().map(notation -> new Stats(notation, declared)).toList();
  }

  /** Notes a value and returns one of its readings, or null if it has none. */
  @Nullable String add(String value, long line) {
    String reading = null;
    for (Stats stats : notations) {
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

  /** Records how well one notation reads one column of a file. */
  static final class Stats {
    final Notation notation;
    final CellTypes types = new CellTypes();
    private final @Nullable DataType declared;
    long fits;
    boolean rewrites;
    @Nullable CsvCell firstMisfit;

    Stats(Notation notation, @Nullable DataType declared) {
      this.notation = notation;
      this.declared = declared;
    }

    /** Notes a value and returns it as this notation reads it, or null if it cannot. */
    @Nullable String add(String value, long line) {
      String standard = notation.standardize(value);
      if (standard == null || (declared != null && !CellTypes.holds(declared, standard))) {
        if (firstMisfit == null) {
          firstMisfit = new CsvCell(line, value);
        }
        return null;
      }
      fits++;
      rewrites |= !standard.equals(value);
      types.add(standard);
      return standard;
    }
  }
}

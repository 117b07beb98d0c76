package dev.quern.connector.duckdb.csv;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a column of numbers or dates with a few stray values from a column of text. */
final class ColumnKinds {
  private static final int VALUES_PER_STRAY = 9;
  private static final int VALUES_PER_STRAY_CODE = 999;

  private ColumnKinds() {}

  /** The family of a column, given its profile in each file; empty for text. */
  static Optional<ValueKind> infer(List<ColumnProfile> column) {
    return Stream.of(ValueKind.DATE, ValueKind.NUMBER, ValueKind.BOOLEAN)
        .filter(family -> belongs(column, family))
        .findFirst();
  }

  private static boolean belongs(List<ColumnProfile> column, ValueKind family) {
    long fits =
        column.stream()
            .mapToLong(
                file -> file.as(family).fits + (family == ValueKind.DATE ? file.shortYears : 0))
            .sum();
    long strays = column.stream().mapToLong(file -> file.values).sum() - fits;
    // Without a number beside it, inf is a word like any other.
    if (fits == 0
        || (family == ValueKind.NUMBER
            && column.stream().mapToLong(file -> file.nonFinite).sum() == fits)) {
      return false;
    }
    if (family == ValueKind.NUMBER && arePhoneNumbers(column)) {
      return false;
    }
    if (strays == 0) {
      return true;
    }
    if (family == ValueKind.BOOLEAN || column.stream().anyMatch(file -> file.hasLeadingZeros)) {
      return false;
    }
    if (column.stream()
        .anyMatch(file -> file.as(family).fits == file.values && cannotBeCodes(file, family))) {
      return true;
    }
    if (column.stream().anyMatch(file -> cannotBeCodes(file, family))) {
      return fits >= 2 * strays;
    }
    return column.stream().anyMatch(file -> file.hasCodes)
        ? fits >= VALUES_PER_STRAY_CODE * strays
        : fits >= VALUES_PER_STRAY * strays || (strays == 1 && fits > 1);
  }

  /** Changes have a plus too, but some of them are small, negative or fractions. */
  private static boolean arePhoneNumbers(List<ColumnProfile> column) {
    return column.stream().anyMatch(file -> file.hasPlus)
        && column.stream().noneMatch(file -> file.hasAmounts);
  }

  private static boolean cannotBeCodes(ColumnProfile file, ValueKind family) {
    NotationCandidates rivals = file.as(family);
    return rivals.fits > 0
        && (family == ValueKind.DATE
            || rivals.tallies.stream().anyMatch(tally -> tally.types.hasFractions()));
  }
}

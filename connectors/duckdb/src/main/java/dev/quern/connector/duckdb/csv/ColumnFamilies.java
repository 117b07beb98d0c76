package dev.quern.connector.duckdb.csv;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a column of numbers or dates with a few stray values from a column of text. */
final class ColumnFamilies {
  private static final int VALUES_PER_STRAY = 9;
  private static final int VALUES_PER_STRAY_CODE = 999;

  private ColumnFamilies() {}

  /** The family of a column, given its profile in each file; empty for text. */
  static Optional<Family> infer(List<ColumnProfile> column) {
    return Stream.of(Family.DATE, Family.NUMBER, Family.BOOLEAN)
        .filter(family -> belongs(column, family))
        .findFirst();
  }

  private static boolean belongs(List<ColumnProfile> column, Family family) {
    long fits =
        column.stream()
            .mapToLong(file -> file.as(family).fits + (family == Family.DATE ? file.shortYears : 0))
            .sum();
    long strays = column.stream().mapToLong(file -> file.values).sum() - fits;
    // Without a number beside it, inf is a word like any other.
    if (fits == 0
        || (family == Family.NUMBER
            && column.stream().mapToLong(file -> file.nonFinite).sum() == fits)) {
      return false;
    }
    if (family == Family.NUMBER && arePhoneNumbers(column)) {
      return false;
    }
    if (strays == 0) {
      return true;
    }
    if (family == Family.BOOLEAN || column.stream().anyMatch(file -> file.hasLeadingZeros)) {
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

  private static boolean cannotBeCodes(ColumnProfile file, Family family) {
    Rivals rivals = file.as(family);
    return rivals.fits > 0
        && (family == Family.DATE
            || rivals.tallies.stream().anyMatch(tally -> tally.types.hasFractions()));
  }
}

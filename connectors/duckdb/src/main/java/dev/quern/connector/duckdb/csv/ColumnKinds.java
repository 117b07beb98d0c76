package dev.quern.connector.duckdb.csv;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a column of numbers or dates with a few stray values from a column of text. */
final class ColumnKinds {
  private static final int VALUES_PER_STRAY = 9;
  private static final int VALUES_PER_STRAY_CODE = 999;

  private ColumnKinds() {}

  /** Returns a column's kind, given its profile in each file, or empty if it is text. */
  static Optional<ValueKind> infer(List<ColumnProfile> column) {
    return Stream.of(ValueKind.DATE, ValueKind.NUMBER, ValueKind.BOOLEAN)
        .filter(kind -> belongs(column, kind))
        .findFirst();
  }

  private static boolean belongs(List<ColumnProfile> column, ValueKind kind) {
    long fits =
        column.stream()
            .mapToLong(file -> file.as(kind).fits + (kind == ValueKind.DATE ? file.shortYears : 0))
            .sum();
    long strays = column.stream().mapToLong(file -> file.values).sum() - fits;
    // Without a number beside it, inf is a word like any other.
    if (fits == 0
        || (kind == ValueKind.NUMBER
            && column.stream().mapToLong(file -> file.nonFinite).sum() == fits)) {
      return false;
    }
    if (kind == ValueKind.NUMBER && arePhoneNumbers(column)) {
      return false;
    }
    if (strays == 0) {
      return true;
    }
    if (kind == ValueKind.BOOLEAN || column.stream().anyMatch(file -> file.hasLeadingZeros)) {
      return false;
    }
    if (column.stream()
        .anyMatch(file -> file.as(kind).fits == file.values && cannotBeCodes(file, kind))) {
      return true;
    }
    if (column.stream().anyMatch(file -> cannotBeCodes(file, kind))) {
      return fits >= 2 * strays;
    }
    return column.stream().anyMatch(file -> file.hasCodes)
        ? fits >= VALUES_PER_STRAY_CODE * strays
        : fits >= VALUES_PER_STRAY * strays || (strays == 1 && fits > 1);
  }

  /** Signed differences have a plus too, but some of those are small, negative or fractional. */
  private static boolean arePhoneNumbers(List<ColumnProfile> column) {
    return column.stream().anyMatch(file -> file.hasPlus)
        && column.stream().noneMatch(file -> file.hasAmounts);
  }

  private static boolean cannotBeCodes(ColumnProfile file, ValueKind kind) {
    NotationCandidates candidates = file.as(kind);
    return candidates.fits > 0
        && (kind == ValueKind.DATE
            || candidates.notations.stream().anyMatch(stats -> stats.types.hasFractions()));
  }
}

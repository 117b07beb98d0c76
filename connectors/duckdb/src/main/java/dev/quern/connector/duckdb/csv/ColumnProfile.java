package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.config.FileOptions;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Collects statistics on one column of a file, under every notation that the table may use. */
final class ColumnProfile {
  private static final Pattern CODE =
      Pattern.compile(
          "\\p{L}+[-_]?\\d[\\w.-]*|\\d+[-_]?\\p{L}\\w*|\\d+-[\\d-]+|\\d+(?:\\.\\d+){2,}");
  private static final Pattern ZERO_PADDED = Pattern.compile("0\\d+");
  private static final Pattern PHONE = Pattern.compile("\\+?\\d[\\d ]{5,}");

  final String name;
  private final NullSpellings nulls;
  private final Map<ValueKind, NotationCandidates> kinds = new EnumMap<>(ValueKind.class);
  long values;
  long shortYears;
  boolean hasCodes;
  boolean hasLeadingZeros;
  boolean hasPlus;

  /** Whether the column has a number that cannot be a phone number. */
  boolean hasAmounts;

  boolean hasEmpty;
  boolean hasNullWords;
  boolean hasPlaceholders;
  boolean hasPadding;
  boolean hasQuotedEmpty;
  boolean hasQuotedNullWords;
  long nonFinite;

  ColumnProfile(String name, FileOptions options) {
    this.name = name;
    this.nulls = NullSpellings.of(options);
    DataType declared = options.columns().get(key());
    for (ValueKind kind : ValueKind.values()) {
      boolean applies = declared != null && ValueKind.of(declared).equals(Optional.of(kind));
      kinds.put(kind, new NotationCandidates(kind.notations(options), applies ? declared : null));
    }
  }

  String key() {
    return name.toLowerCase(Locale.ROOT);
  }

  NotationCandidates as(ValueKind kind) {
    return Objects.requireNonNull(kinds.get(kind));
  }

  void add(String cell, boolean quoted, long line) {
    String value = CellTypes.trim(cell);
    hasPadding |= value.length() < cell.length();
    if (value.isEmpty()) {
      hasEmpty = true;
      hasQuotedEmpty |= quoted && cell.isEmpty();
    } else if (nulls.anywhere().contains(value)) {
      hasNullWords = true;
      hasQuotedNullWords |= quoted && !nulls.inText(cell, true);
    } else if (nulls.outsideText().contains(value)) {
      hasPlaceholders = true;
    } else {
      values++;
      nonFinite += CellTypes.isNonFinite(value) ? 1 : 0;
      classify(value, line);
    }
  }

  /** Whether a cell is the sum of at least {@code leastValues} values so far, after rounding. */
  boolean sumsTo(String cell, int leastValues) {
    for (NotationCandidates.Stats stats : as(ValueKind.NUMBER).notations) {
      String number = cell.isEmpty() ? null : stats.notation.standardize(cell);
      if (number != null
          && !CellTypes.isNonFinite(number)
          && stats.fits >= leastValues
          && stats.types.sumsTo(number, stats.fits)) {
        return true;
      }
    }
    return false;
  }

  /** Whether every value is a number or a date, so that no word can be one of them. */
  boolean isWhollyTyped() {
    return values > 0 && kinds.values().stream().anyMatch(kind -> kind.fits == values);
  }

  boolean isTyped() {
    return values > 0 && kinds.values().stream().anyMatch(kind -> kind.fits * 2 > values);
  }

  private void classify(String value, long line) {
    boolean typed = false;
    for (NotationCandidates kind : kinds.values()) {
      typed |= kind.add(value, line) != null;
    }
    hasPlus |= value.charAt(0) == '+';
    hasAmounts = hasAmounts || (typed && !PHONE.matcher(value).matches());
    if (!typed) {
      shortYears += DateNotation.hasShortYear(value) ? 1 : 0;
      hasLeadingZeros |= value.charAt(0) == '0' && ZERO_PADDED.matcher(value).matches();
      hasCodes = hasCodes || CODE.matcher(value).matches();
    }
  }
}

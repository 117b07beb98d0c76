package dev.quern.connector.duckdb.csv;

import dev.quern.warehouse.config.FileOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A notation of numbers that has one decimal mark, and perhaps marks between thousands. */
final class NumberNotation implements Notation {
  private static final String SPACES = " \u00A0\u202F";
  private static final String STARTS = "0123456789+-.,(\u2212";

  private final char decimal;
  private final Pattern grouped;

  private NumberNotation(char decimal, String thousands) {
    this.decimal = decimal;
    String western = "[1-9]\\d{0,2}([" + thousands + "])\\d{3}(?:\\1\\d{3})*";
    String indian = thousands.contains(",") ? "|[1-9]\\d?,(?:\\d\\d,)+\\d{3}" : "";
    this.grouped = Pattern.compile("[+-]?(?:" + western + indian + ")(?:[" + decimal + "]\\d+)?");
  }

  static List<Notation> allowedBy(FileOptions options) {
    Character decimal = options.formats().decimal();
    Character thousands = options.formats().thousands();
    List<Notation> notations = new ArrayList<>();
    for (char mark : new char[] {'.', ','}) {
      if ((decimal == null || decimal == mark) && (thousands == null || thousands != mark)) {
        String usual = (mark == '.' ? "," : ".") + "'\u2019" + SPACES;
        notations.add(
            new NumberNotation(
                mark,
                thousands == null ? usual : thousands == ' ' ? SPACES : thousands.toString()));
      }
    }
    return notations;
  }

  @Override
  public @Nullable String standardize(String value) {
    if (CellTypes.isNonFinite(value)) {
      return value;
    }
    if (STARTS.indexOf(value.charAt(0)) < 0) {
      return null;
    }
    String signed = withPlainSign(value);
    if (decimal == '.' || signed.indexOf('.') < 0) {
      String plain = signed.replace(decimal, '.');
      if (CellTypes.isNumber(plain)) {
        return plain;
      }
    }
    Matcher groups = grouped.matcher(signed);
    return groups.matches()
        ? signed.replace(Objects.requireNonNullElse(groups.group(1), ","), "").replace(decimal, '.')
        : null;
  }

  /**
   * Moves the sign to the front. Accountants put it last, or put a loss in brackets. Brackets
   * around a whole number are left alone, since they may be a footnote.
   */
  private String withPlainSign(String value) {
    if (value.endsWith("-")) {
      return "-" + value.substring(0, value.length() - 1);
    }
    return value.startsWith("(") && value.endsWith(")") && value.indexOf(decimal) > 0
        ? "-" + value.substring(1, value.length() - 1)
        : value.replace('\u2212', '-');
  }
}

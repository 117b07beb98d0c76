package dev.quern.bi.superset;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Translates a measure's {@code format} into Superset's terms. Null leaves the choice to Superset.
 */
final class NumberFormats {
  private static final int USUAL_PLACES = 2;
  private static final int MOST_PLACES = 10;

  private NumberFormats() {}

  static @Nullable String d3(Map<String, Object> format) {
    String grouping = Boolean.TRUE.equals(format.get("hide_group_separator")) ? "" : ",";
    return switch (String.valueOf(format.get("type"))) {
      case "number", "currency" ->
          switch (String.valueOf(format.get("abbreviation"))) {
            // d3 counts significant digits here, and cannot fix the places.
            case "compact" -> ".3~s";
            case "scientific" -> precision(format) + "e";
            default -> grouping + precision(format) + "f";
          };
      case "percentage" -> grouping + precision(format) + "%";
      case "byte" -> ".3~s";
      default -> null;
    };
  }

  /** Returns the currency as Superset stores it, which is JSON in a string. */
  static @Nullable String currency(Map<String, Object> format) {
    return "currency".equals(format.get("type"))
            && format.get("currency_code") instanceof String code
            && code.matches("[A-Z]{3}")
        ? "{\"symbol\": \"" + code + "\", \"symbolPosition\": \"prefix\"}"
        : null;
  }

  /** A tilde drops trailing zeros. */
  private static String precision(Map<String, Object> format) {
    if (!(format.get("decimal_places") instanceof Map<?, ?> rounding)) {
      return "." + USUAL_PLACES + ("currency".equals(format.get("type")) ? "" : "~");
    }
    int places = rounding.get("places") instanceof Number given ? given.intValue() : USUAL_PLACES;
    return switch (String.valueOf(rounding.get("type"))) {
      case "all" -> "." + MOST_PLACES + "~";
      case "max" -> "." + places + "~";
      default -> "." + places;
    };
  }
}

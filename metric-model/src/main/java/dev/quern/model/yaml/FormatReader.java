package dev.quern.model.yaml;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads a column's {@code format} into the typed values that clients are handed as JSON. */
final class FormatReader {
  private static final AllowedKeys FORMAT =
      AllowedKeys.of(
          "a format",
          "type",
          "currency_code",
          "decimal_places",
          "hide_group_separator",
          "abbreviation",
          "date_format",
          "time_format",
          "leading_zeros");
  private static final AllowedKeys PLACES = AllowedKeys.of("'decimal_places'", "type", "places");

  private final YamlMapping block;
  private final Map<String, Object> values = new LinkedHashMap<>();

  private FormatReader(YamlMapping block) {
    this.block = block;
  }

  static Map<String, Object> read(YamlValue format) {
    return format.block(FORMAT).map(block -> new FormatReader(block).format()).orElse(Map.of());
  }

  private Map<String, Object> format() {
    var types = oneOf("number", "currency", "percentage", "byte", "date", "date_time");
    Optional<String> type = block.require("type").flatMap(value -> value.as(types));
    type.ifPresent(found -> values.put("type", found));
    if (type.equals(Optional.of("currency"))) {
      block.requireAny("'currency_code', such as USD", "currency_code");
    }
    copy("currency_code", FormatReader::currency);
    block
        .block("decimal_places", PLACES)
        .ifPresent(places -> values.put("decimal_places", new FormatReader(places).places()));
    copy("hide_group_separator", Scalars::flag);
    copy("abbreviation", oneOf("none", "compact", "scientific"));
    copy(
        "date_format",
        oneOf(
            "no_date",
            "locale_short_month",
            "locale_long_month",
            "year_month_day",
            "locale_number_month",
            "year_week"));
    copy("time_format", oneOf("no_time", "locale_hour_minute", "locale_hour_minute_second"));
    copy("leading_zeros", Scalars::flag);
    return Collections.unmodifiableMap(values);
  }

  private Map<String, Object> places() {
    copy("type", oneOf("max", "exact", "all"));
    copy("places", FormatReader::placeCount);
    return Collections.unmodifiableMap(values);
  }

  private void copy(String key, Function<String, ?> parser) {
    block.get(key, parser).ifPresent(value -> values.put(key, value));
  }

  private static Function<String, String> oneOf(String... words) {
    return text -> Scalars.oneOf(text, List.of(words));
  }

  private static String currency(String text) {
    if (!text.matches("[A-Za-z]{3}")) {
      throw new InvalidValue("expected an ISO 4217 code, such as USD or EUR");
    }
    return text.toUpperCase(Locale.ROOT);
  }

  private static int placeCount(String text) {
    if (!text.matches("\\d|10")) {
      throw new InvalidValue("expected a whole number from 0 to 10");
    }
    return Integer.parseInt(text);
  }
}

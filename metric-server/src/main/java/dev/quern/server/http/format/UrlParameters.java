package dev.quern.server.http.format;

import static dev.quern.model.error.QuernException.invalidRequest;

import dev.quern.model.error.QuernException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a URL's parameters. Jakarta REST would answer a malformed one with 404. */
public final class UrlParameters {
  private static final int MAX_LIMIT = 10_000;

  private UrlParameters() {}

  public static int limit(String text) {
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > MAX_LIMIT) {
      throw invalid("limit", "a whole number from 0 to " + MAX_LIMIT);
    }
    return Integer.parseInt(text);
  }

  public static @Nullable Long id(String name, @Nullable String text) {
    if (text != null && !text.matches("\\d{1,18}")) {
      throw invalid(name, "the id of an entry");
    }
    return text == null ? null : Long.valueOf(text);
  }

  /** A date stands for its start in UTC. */
  public static @Nullable Instant time(String name, @Nullable String text) {
    if (text == null) {
      return null;
    }
    try {
      OffsetDateTime time = OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z");
      return Instant.ofEpochMilli(time.toInstant().toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      throw invalid(name, "a date, or a time such as 2025-03-01T09:30:00Z");
    }
  }

  public static <E extends Enum<E>> @Nullable E choice(
      String name, @Nullable String text, Class<E> type) {
    if (text == null) {
      return null;
    }
    List<E> all = List.of(type.getEnumConstants());
    List<String> words = all.stream().map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    if (!words.contains(text)) {
      throw invalid(name, "one of " + String.join(", ", words));
    }
    return all.get(words.indexOf(text));
  }

  private static QuernException invalid(String name, String expected) {
    return invalidRequest("'" + name + "' must be " + expected);
  }
}

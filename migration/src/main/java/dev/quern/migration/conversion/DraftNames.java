package dev.quern.migration.conversion;

import dev.quern.model.table.TableName;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Derives the names in a draft from those of tables and columns. */
final class DraftNames {
  private DraftNames() {}

  static String of(TableName table) {
    return plain(table.lastPart());
  }

  /** Returns the text's words in lower case, joined by underscores. */
  static String plain(String text) {
    return joinWords(text.toLowerCase(Locale.ROOT));
  }

  /** Like {@link #plain}, but also splits camel case and spells out {@code %} and {@code #}. */
  static String snakeCase(String name) {
    String spaced =
        name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " ")
            .replace("%", " pct ")
            .replace("#", " number ");
    return joinWords(spaced).toLowerCase(Locale.ROOT);
  }

  /** Returns the first candidate that can be claimed, or else the last one with a number. */
  static String firstFree(List<String> candidates, Predicate<String> claim) {
    String last = candidates.get(candidates.size() - 1);
    Stream<String> numbered = IntStream.iterate(2, i -> i + 1).mapToObj(i -> last + "_" + i);
    return Stream.concat(candidates.stream(), numbered).filter(claim).findFirst().orElseThrow();
  }

  private static String joinWords(String text) {
    String words = text.replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_").replaceAll("^_|_$", "");
    return words.isEmpty() ? "unnamed" : words;
  }
}

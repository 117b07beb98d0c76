package dev.quern.model.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a misspelt one was meant to be. */
public final class Suggestions {
  private Suggestions() {}

  /** Returns text for a message, such as {@code "; did you mean 'revenue'?"}, or an empty one. */
  public static String didYouMean(String name, Collection<String> known) {
    return closest(name, known).map(match -> "; did you mean '" + match + "'?").orElse("");
  }

  public static Optional<String> closest(String name, Collection<String> known) {
    String wanted = name.toLowerCase(Locale.ROOT);
    LevenshteinDistance edits =
        new LevenshteinDistance(Math.min(4, Math.max(2, name.length() / 3)));
    Function<String, Integer> distance =
        other -> edits.apply(wanted, other.toLowerCase(Locale.ROOT));
    return known.stream()
        .filter(other -> distance.apply(other) >= 0 && distance.apply(other) < name.length())
        .min(Comparator.comparing(distance).thenComparing(Comparator.naturalOrder()));
  }
}

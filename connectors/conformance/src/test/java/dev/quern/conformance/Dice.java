package dev.quern.conformance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes seeded random choices. */
record Dice(Random random) {
  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  String of(String... choices) {
    return choices[below(choices.length)];
  }

  <T> T of(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Picks between {@code least} and {@code most} of the choices, each at most once. */
  <T> List<T> some(List<T> choices, int least, int most) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(shuffled.size(), least + below(most - least + 1)));
  }

  /** Fills each {@code <a|b|c>} with one of its choices. */
  String fill(String template) {
    return Pattern.compile("<([^<>]*\\|[^<>]*)>")
        .matcher(template)
        .replaceAll(choices -> Matcher.quoteReplacement(of(choices.group(1).split("\\|", -1))));
  }
}

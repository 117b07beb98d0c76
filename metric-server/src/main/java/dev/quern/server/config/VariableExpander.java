package dev.quern.server.config;

import dev.quern.model.yaml.InvalidValue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Replaces {@code ${NAME}} with the value of that variable. A doubled dollar sign escapes it. */
final class VariableExpander {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*+)})?");

  private final Map<String, String> variables;

  VariableExpander(Map<String, String> variables) {
    this.variables = variables;
  }

  static List<String> namesIn(String text) {
    return REFERENCE
        .matcher(text)
        .results()
        .flatMap(match -> Stream.ofNullable(match.group(1)))
        .toList();
  }

  String expand(String text) {
    Set<String> unset = new LinkedHashSet<>();
    String expanded =
        REFERENCE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(value(match, unset)));
    if (!unset.isEmpty()) {
      throw new InvalidValue("the environment does not set " + String.join(" or ", unset));
    }
    return expanded;
  }

  private String value(MatchResult reference, Set<String> unset) {
    if (reference.group().startsWith("$$")) {
      return "${";
    }
    String name = reference.group(1);
    if (name == null) {
      throw new InvalidValue("write a variable as ${NAME}, or $${ for the text itself");
    }
    if (!variables.containsKey(name)) {
      unset.add(name);
    }
    return variables.getOrDefault(name, "");
  }
}

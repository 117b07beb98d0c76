package dev.quern.rewriter.function;

import static dev.quern.rewriter.function.JsonFunctions.matches;
import static dev.quern.rewriter.function.JsonFunctions.replace;
import static dev.quern.rewriter.function.JsonFunctions.unless;
import static java.util.stream.Collectors.joining;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.JsonPath.Step;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Databricks' {@code text:a.b[0]['c']}, in which a name matches its key in any letter case. */
public record PathOperator(JsonPath path) implements JsonRead {
  @Override
  public Expr from(Expr value, SqlEnvironment environment) {
    Expr written = new Arguments(":", List.of(value), environment).text(0);
    // Engines match keys exactly, so the names are put in lower case, here and in the text.
    var lowered = new JsonPath(path.steps().stream().map(this::lowered).toList());
    List<String> names =
        lowered.steps().stream()
            .filter(step -> step.kind() == Step.Kind.NAME)
            .map(Step::text)
            .distinct()
            .toList();
    Expr text = written;
    for (String name : names) {
      text =
          replace(
              text, inAnyCase(name) + "(\\s*:)", Matcher.quoteReplacement('"' + name + '"') + "$1");
    }
    Expr json = lowered.in(text);
    Expr result = JsonFunctions.asText(json, environment);
    if (!names.isEmpty()) {
      String anyName = names.stream().map(PathOperator::inAnyCase).collect(joining("|"));
      Expr isRespelt =
          Calls.when(matches(json, "(?:" + anyName + "):"), Calls.not(Calls.equal(text, written)));
      result = unless(isRespelt, "Write the path's keys in brackets to read", written, result);
    }
    return JsonFunctions.inDoubleQuotes(
        written, JsonFunctions.withUniqueKeys(text, lowered, result));
  }

  private Step lowered(Step step) {
    if (step.kind() != Step.Kind.NAME) {
      return step;
    }
    String name = step.text();
    boolean hasOtherCases =
        name.codePoints()
            .anyMatch(
                c -> c > Byte.MAX_VALUE && Character.toLowerCase(c) != Character.toUpperCase(c));
    boolean isAlsoExact =
        path.steps().stream()
            .anyMatch(
                other -> other.kind() == Step.Kind.KEY && other.text().equalsIgnoreCase(name));
    if (hasOtherCases || isAlsoExact) {
      throw QueryErrors.unsupported(
          "The JSON key '%s' cannot be matched in any letter case; write ['%s']"
              .formatted(name, name));
    }
    return new Step(Step.Kind.NAME, name.toLowerCase(Locale.ROOT));
  }

  private static String inAnyCase(String name) {
    return name.codePoints()
        .mapToObj(
            c ->
                c >= 'a' && c <= 'z'
                    ? "[%c%c]".formatted(c, c - 'a' + 'A')
                    : Pattern.quote(Character.toString(c)))
        .collect(joining("", "\"", "\""));
  }
}

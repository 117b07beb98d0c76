package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys and indexes that lead to a value within JSON. */
public record JsonPath(List<Step> steps) {
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\[(\\d{1,9})]|\\.([^.\\[*\"\\\\]+)|\\['([^'?*\"\\\\]+)'])");

  /** An array's index, or an object's key. A name is a key that was written without brackets. */
  public record Step(Kind kind, String text) {
    /** The ways in which a step is written. */
    public enum Kind {
      INDEX,
      KEY,
      NAME
    }

    boolean isIndex() {
      return kind == Kind.INDEX;
    }
  }

  /** Reads a path such as {@code $.a['b'][0]}. */
  public static JsonPath parse(String path) {
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path.startsWith("$") ? path.substring(1) : "");
    int end = 0;
    while (step.find()) {
      steps.add(
          step.group(1) == null
              ? new Step(Step.Kind.KEY, Objects.requireNonNullElse(step.group(2), step.group(3)))
              : new Step(Step.Kind.INDEX, step.group(1)));
      end = step.end();
    }
    if (!path.startsWith("$") || end < path.length() - 1) {
      throw Literals.invalid(
          path, "JSON path; write $ and then steps such as .key, ['key'] and [0]");
    }
    return new JsonPath(steps);
  }

  /** Returns the JSON at the path. The call carries three notations, since the engines differ. */
  Expr in(Expr text) {
    StringBuilder dotted = new StringBuilder("$");
    StringBuilder bracketed = new StringBuilder("$");
    StringJoiner keys = new StringJoiner(",", "{", "}");
    for (Step step : steps) {
      if (!step.text().matches("[^*\"\\\\]+")) {
        throw QueryErrors.unsupported(
            "The JSON key '" + step.text() + "' cannot be read: it is empty, or has *, \" or \\");
      }
      String written = step.isIndex() ? step.text() : '"' + step.text() + '"';
      dotted.append(step.isIndex() ? "[" + written + "]" : "." + written);
      bracketed.append("[" + written + "]");
      keys.add(written);
    }
    return FunctionTable.call(
        "json_at",
        FunctionTable.call("json_document", text),
        Literal.text(dotted.toString()),
        Literal.text(bracketed.toString()),
        Literal.text(keys.toString()));
  }

  /** Returns a pattern that finds a key of the path twice. It may also match other text. */
  String keyTwice() {
    return steps.stream()
        .filter(step -> !step.isIndex())
        .map(JsonPath::quoted)
        .map(name -> name + ".*" + name)
        .reduce((left, right) -> left + "|" + right)
        .orElse("^$");
  }

  /** Returns a pattern for what precedes the value at the path. It may also match other text. */
  String beforeValue() {
    if (steps.isEmpty()) {
      return "^\\s*";
    }
    Step last = steps.get(steps.size() - 1);
    return last.isIndex() ? "[,\\[]\\s*" : quoted(last) + "\\s*:\\s*";
  }

  private static String quoted(Step key) {
    return '"' + key.text().replaceAll("\\W", ".") + '"';
  }
}

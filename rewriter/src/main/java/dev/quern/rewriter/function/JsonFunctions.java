package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads values out of JSON text, as Spark does. */
final class JsonFunctions {
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\[(\\d{1,9})]|\\.([^.\\[*\"\\\\]+)|\\['([^'?*\"\\\\]+)'])");

  /** Matches a nested number that Spark would reformat as Java does, and the engines would not. */
  private static final String REFORMATTED_NUMBER =
      "[:,\\[]-?(?:\\d{8,}\\.\\d+|0\\.000\\d+|\\d+\\.\\d+0|[\\d.]+[eE][+-]?\\d+)[,}\\]]";

  private JsonFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("get_json_object", Rewrite.inDefinitions(JsonFunctions::object));
  }

  private static Expr object(Arguments args) {
    Expr text = args.expect(2).text(0);
    Expr json = at(text, args.constantText(1));
    Expr number = Casts.explicit(json, DataType.DOUBLE, args.environment());
    Expr isReformatted = args.call("rlike", json, Literal.text(REFORMATTED_NUMBER));
    return Calls.of(
        Builtin.CASE,
        DataType.TEXT,
        args.call("rlike", text, Literal.text("^[\\s\\[]*\\{\\s*'")),
        Formulas.failure("JSON needs double quotes", text, DataType.TEXT),
        FunctionTable.call("json_hides_key", text, Literal.text(keyTwice(args.constantText(1)))),
        Formulas.failure("JSON repeats a key", text, DataType.TEXT),
        args.call("rlike", json, Literal.text("^[\"n]")),
        FunctionTable.call("json_text", json),
        args.call("rlike", json, Literal.text("^-?\\d+[.eE]")),
        Casts.explicit(number, DataType.TEXT, args.environment()),
        Formulas.failIf(isReformatted, "pick the numbers one by one from", json));
  }

  /** Returns a pattern that finds a key of the path twice. It may also match other text. */
  private static String keyTwice(String path) {
    return STEP.matcher(path.substring(1))
        .results()
        .filter(step -> step.group(1) == null)
        .map(step -> '"' + key(step).replaceAll("\\W", ".") + '"')
        .map(name -> name + ".*" + name)
        .reduce((left, right) -> left + "|" + right)
        .orElse("^$");
  }

  private static String key(MatchResult step) {
    return Objects.requireNonNullElse(step.group(2), String.valueOf(step.group(3)));
  }

  /** Reads a path. The call carries it in three notations, since the engines differ. */
  private static Expr at(Expr text, String path) {
    StringBuilder dotted = new StringBuilder("$");
    StringBuilder bracketed = new StringBuilder("$");
    StringJoiner keys = new StringJoiner(",", "{", "}");
    Matcher step = STEP.matcher(path.startsWith("$") ? path.substring(1) : "");
    int end = 0;
    while (step.find()) {
      String index = step.group(1);
      String key = '"' + key(step) + '"';
      dotted.append(index == null ? "." + key : step.group());
      bracketed.append(index == null ? "[" + key + "]" : step.group());
      keys.add(index == null ? key : index);
      end = step.end();
    }
    if (!path.startsWith("$") || end < path.length() - 1) {
      throw Literals.invalid(
          path, "JSON path; write $ and then steps such as .key, ['key'] and [0]");
    }
    return FunctionTable.call(
        "json_at",
        FunctionTable.call("json_document", text),
        Literal.text(dotted.toString()),
        Literal.text(bracketed.toString()),
        Literal.text(keys.toString()));
  }
}

package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.time.ZoneOffset;
import java.util.List;

/** Reads values out of JSON text, as Spark does. Each {@link JsonRead} is built from these. */
final class JsonFunctions {
  static final String STRING = "\"(?:[^\"\\\\]|\\\\.)*\"";

  /** Starts a pattern that is to match within an object or array, outside its strings. */
  static final String OUTSIDE_STRINGS = "^\\s*[{\\[](?:[^\"]|" + STRING + ")*";

  /** Matches a nested number that Spark would reformat as Java does, and the engines would not. */
  private static final String REFORMATTED_NUMBER =
      "[:,\\[]-?(?:\\d{8,}\\.\\d+|0\\.000\\d+|\\d+\\.\\d+0|[\\d.]+[eE][+-]?\\d+)[,}\\]]";

  private JsonFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("get_json_object", Rewrite.inDefinitions(JsonFunctions::object));
    // Wherever these can be read, the syntax has made a JsonRead of them.
    functions.add("from_json", onlyAs("from_json(text, 'schema').field"));
    functions.add(
        List.of("parse_json", "try_parse_json", "variant_get", "try_variant_get"),
        onlyAs("variant_get(parse_json(text), '$.path', 'type') or parse_json(text):path::type"));
  }

  private static Rewrite onlyAs(String usage) {
    return Rewrite.inDefinitions(
        args -> {
          throw QueryErrors.unsupported(args.name() + " can only read one value, as in " + usage);
        });
  }

  private static Expr object(Arguments args) {
    Expr text = args.expect(2).text(0);
    JsonPath path = JsonPath.parse(args.constantText(1));
    Expr hidesKey = FunctionTable.call("json_hides_key", text, Literal.text(path.keyTwice()));
    Expr value = asText(path.in(text), args.environment());
    return inDoubleQuotes(text, unless(hidesKey, "JSON repeats a key", text, value));
  }

  /** Returns the content of a string, NULL for null, and any other JSON as Spark writes it. */
  static Expr asText(Expr json, SqlEnvironment environment) {
    Expr number = Casts.explicit(json, DataType.DOUBLE, environment);
    return Calls.of(
        Builtin.CASE,
        DataType.TEXT,
        matches(json, "^[\"n]"),
        content(json),
        matches(json, "^-?\\d+[.eE]"),
        Casts.explicit(number, DataType.TEXT, environment),
        unless(
            matches(json, REFORMATTED_NUMBER),
            "pick the numbers one by one from",
            json,
            withoutNegativeZero(json)));
  }

  /** Spark reads -0 as an integer, which has no negative zero. */
  static Expr withoutNegativeZero(Expr json) {
    return replace(json, "^-0\\z", "0");
  }

  /** Returns the content of a string, or NULL for null. */
  static Expr content(Expr json) {
    return FunctionTable.call("json_text", json);
  }

  /** Fails on single quotes, which Spark reads and the engines do not. */
  static Expr inDoubleQuotes(Expr text, Expr value) {
    Expr isQuoted = matches(text, OUTSIDE_STRINGS + "'");
    return unless(isQuoted, "JSON needs double quotes", text, value);
  }

  /** Fails if the text has a key of the path twice, since the engines take different ones. */
  static Expr withUniqueKeys(Expr text, JsonPath path, Expr value) {
    Expr repeats = Calls.when(matches(text, "(?s)" + path.keyTwice()), repeatsKey(text));
    return unless(repeats, "JSON repeats a key", text, value);
  }

  static Expr repeatsKey(Expr text) {
    return FunctionTable.call("json_repeats_key", FunctionTable.call("json_document", text));
  }

  /**
   * Returns the JSON at a path, and fails if it is a fraction that was written as the pattern says
   * and that the engine has passed through a double.
   */
  static Expr asWritten(Expr text, JsonPath path, String pattern) {
    Expr json = path.in(text);
    Expr delimited = replace(text, "[\\s}\\]]", ",");
    Expr isKept =
        Calls.isPositive(
            FunctionTable.call("strpos", delimited, Formulas.concat(json, Literal.text(","))));
    Expr isChanged =
        Calls.when(
            matches(text, path.beforeValue() + "-?(?:" + pattern + ")"),
            Calls.and(matches(json, "^-?\\d+[.eE]"), Calls.not(isKept)));
    return unless(isChanged, "The engine cannot keep the digits of a JSON number in", text, json);
  }

  /** Returns the value, and fails with the offender where the condition holds. */
  static Expr unless(Expr condition, String problem, Expr offender, Expr value) {
    return Formulas.ifElse(condition, Formulas.failure(problem, offender, value.type()), value);
  }

  static Expr matches(Expr text, String pattern) {
    return RegexSearch.test(text, Regex.read(pattern, "", Language.DEFINITION));
  }

  static Expr replace(Expr text, String pattern, String replacement) {
    return ScalarFunctions.call(
        "regexp_replace",
        List.of(text, Literal.text(pattern), Literal.text(replacement)),
        SqlEnvironment.ofDefinition(ZoneOffset.UTC));
  }
}

package dev.quern.rewriter.function;

import static dev.quern.rewriter.function.JsonFunctions.content;
import static dev.quern.rewriter.function.JsonFunctions.matches;
import static dev.quern.rewriter.function.JsonFunctions.replace;
import static dev.quern.rewriter.function.JsonFunctions.unless;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;

/**
 * Spark's {@code variant_get(parse_json(text), path, type)}, which casts whatever it finds.
 *
 * @param triesParse whether bad JSON gives NULL, as in {@code try_parse_json}
 * @param triesCast whether a value that does not convert gives NULL, as in {@code try_variant_get}
 */
public record VariantGet(
    JsonPath path, JsonType.Scalar target, boolean triesParse, boolean triesCast)
    implements JsonRead {
  @Override
  public Expr from(Expr value, SqlEnvironment environment) {
    Expr text = new Arguments("parse_json", List.of(value), environment).text(0);
    Expr json = path.in(text);
    Expr found = Formulas.ifElse(matches(json, "^[\"n]"), content(json), unquoted(text, json));
    // A variant cannot hold a key twice, even one that is not read.
    Expr isBad =
        Calls.or(
            Calls.isNull(FunctionTable.call("json_document", text)),
            JsonFunctions.repeatsKey(text));
    Expr bad =
        triesParse
            ? Literal.nullOf(DataType.TEXT)
            : Formulas.failure("Not valid JSON, or it repeats a key", text, DataType.TEXT);
    return target.cast(Formulas.ifElse(isBad, bad, found), triesCast, environment);
  }

  /** Returns text that casts as a number, a boolean or a nested value does. */
  private Expr unquoted(Expr text, Expr json) {
    DataType type = target.type();
    if (type.isTemporal()) {
      // The prefix keeps a number from passing for a year.
      Expr noTime = Formulas.concat(Literal.text("JSON "), json);
      return type.is(DataType.Kind.DATE)
          ? noTime
          : unless(
              matches(json, "^[-\\d]"),
              "Read as a number, and convert, the JSON time",
              json,
              noTime);
    }
    if (type.is(DataType.Kind.BOOLEAN)) {
      return replace(replace(json, "^-?[0.]+(?:[eE].*)?\\z", "false"), "^[-\\d].*", "true");
    }
    if (type.is(DataType.Kind.TEXT)) {
      Expr exact = JsonFunctions.asWritten(text, path, "[\\d.]{17}|[\\d.]+[eE]");
      Expr plain = replace(replace(exact, "(\\.\\d*[1-9])0+\\z", "$1"), "\\.0+\\z", "");
      Expr isRewritten = matches(json, "^(?:[{\\[]|-?[\\d.]+[eE]|-?[\\d.]{39})");
      return unless(
          isRewritten, "Use get_json_object to read as text", json, replace(plain, "^-0\\z", "0"));
    }
    Expr exact = type.isExactNumber() ? JsonFunctions.asWritten(text, path, "[\\d.]{17}") : json;
    Expr number = replace(replace(exact, "^true", "1"), "^(?:false|-0(?:\\.0+)?\\z)", "0");
    return type.isInteger()
        ? unless(
            matches(json, "^-?[\\d.]+[eE]"),
            "Read as a double the JSON number",
            json,
            replace(number, "\\.\\d+\\z", ""))
        : number;
  }
}

package dev.quern.rewriter.function;

import static dev.quern.rewriter.function.JsonFunctions.OUTSIDE_STRINGS;
import static dev.quern.rewriter.function.JsonFunctions.STRING;
import static dev.quern.rewriter.function.JsonFunctions.content;
import static dev.quern.rewriter.function.JsonFunctions.matches;
import static dev.quern.rewriter.function.JsonFunctions.replace;
import static dev.quern.rewriter.function.JsonFunctions.unless;
import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.JsonPath.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A member of {@code from_json(text, schema)}. A value of another type than the schema's is NULL,
 * and so is the whole of an array or map that holds one.
 *
 * @param isNullTest whether all that matters is if the member is NULL, so that it may be nested
 */
public record FromJson(JsonType schema, JsonPath members, boolean isNullTest) implements JsonRead {
  private static final String NUMBER = "-?\\d[\\d.eE+-]*";

  /** Finds what may be an element that is neither an object nor null, in an array of objects. */
  private static final String NO_OBJECT =
      "^\\[[^{n\\]]|" + OUTSIDE_STRINGS + "(?:\\}|null),(?:[^{n\"]|" + STRING + "[^:])";

  @Override
  public Expr from(Expr value, SqlEnvironment environment) {
    Expr text = new Arguments("from_json", List.of(value), environment).text(0);
    List<Step> steps = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    JsonType type = schema;
    for (Step member : members.steps()) {
      if (type instanceof JsonType.Struct struct && !member.isIndex()) {
        String key = key(struct, member.text());
        steps.add(new Step(Step.Kind.KEY, key));
        type = requireNonNull(struct.fields().get(key));
      } else if (type instanceof JsonType.Collection collection
          && member.kind() == (collection.isMap() ? Step.Kind.KEY : Step.Kind.INDEX)) {
        conditions.add(fits(collection, new JsonPath(steps).in(text), steps.isEmpty()));
        steps.add(member);
        type = collection.element();
      } else {
        throw QueryErrors.typeMismatch(
            "The schema of from_json has no member '%s' there; write .field, [0] or ['key']"
                .formatted(member.text()));
      }
    }
    var path = new JsonPath(steps);
    Expr result =
        type instanceof JsonType.Scalar scalar
            ? scalar(scalar, text, path, environment)
            : nested(type, text, path);
    if (!conditions.isEmpty()) {
      result = Calls.when(Calls.and(conditions), result);
    }
    Expr isNotFinite = matches(text, OUTSIDE_STRINGS + "(?:NaN|Infinity|[+-]INF)");
    result = JsonFunctions.withUniqueKeys(text, path, result);
    result = unless(isNotFinite, "JSON needs quotes around NaN and Infinity", text, result);
    return JsonFunctions.inDoubleQuotes(text, result);
  }

  private static String key(JsonType.Struct struct, String name) {
    List<String> known = List.copyOf(struct.fields().keySet());
    List<String> found = known.stream().filter(name::equalsIgnoreCase).toList();
    if (found.size() != 1) {
      throw new QuernException(
          ErrorCode.UNKNOWN_COLUMN,
          found.isEmpty()
              ? "The schema has no field '" + name + "'" + Suggestions.didYouMean(name, known)
              : "The schema has several fields named '" + name + "'");
    }
    return found.get(0);
  }

  /** Returns the JSON of a struct, array or map, or NULL where Spark has none. */
  private Expr nested(JsonType type, Expr text, JsonPath path) {
    if (!isNullTest || path.steps().isEmpty()) {
      throw QueryErrors.unsupported(
          "from_json cannot give a whole struct, array or map; pick one of its members");
    }
    Expr json = path.in(text);
    return Calls.when(
        type instanceof JsonType.Collection collection
            ? fits(collection, json, false)
            : matches(json, "^\\{"),
        json);
  }

  /** A cast repeats its operand many times, so the checks stay outside it. */
  private static Expr scalar(
      JsonType.Scalar type, Expr text, JsonPath path, SqlEnvironment environment) {
    Expr json = path.in(text);
    return switch (type.type().kind()) {
      case TEXT -> JsonFunctions.asText(json, environment);
      case DECIMAL -> {
        // Only a decimal may be quoted, and then Spark drops its commas.
        Expr number = type.cast(replace(json, "[\",]", ""), true, environment);
        yield Calls.when(
            matches(JsonFunctions.asWritten(text, path, "[\\d.]{17}"), "^\"?[\\d.,eE+-]+\"?\\z"),
            number);
      }
      case DATE, TIMESTAMP, TIMESTAMPTZ -> {
        String sinceEpoch = type.type().is(DataType.Kind.DATE) ? "^\"[+-]?\\d+\"" : "^-?\\d+\\z";
        Expr time = Calls.when(matches(json, "^\""), type.cast(content(json), true, environment));
        yield unless(
            matches(json, sinceEpoch), "Read as a number, and convert, the JSON time", json, time);
      }
      default -> {
        Expr plain =
            type.type().is(DataType.Kind.DOUBLE)
                ? replace(
                    replace(JsonFunctions.withoutNegativeZero(json), "\"", ""), "INF", "Infinity")
                : json;
        Expr converted = type.cast(plain, false, environment);
        yield Calls.when(matches(json, "^(?:" + pattern(type) + ")\\z"), converted);
      }
    };
  }

  /** Returns whether Spark can read all of an array or map. */
  private static Expr fits(JsonType.Collection type, Expr json, boolean isRoot) {
    String open = type.isMap() ? "^\\{" : "^\\[";
    if (type.element() instanceof JsonType.Struct && !type.isMap()) {
      // Spark takes a lone object for an array of one.
      Expr isMixed = matches(json, isRoot ? "^\\{|" + NO_OBJECT : NO_OBJECT);
      Expr isCandidate = matches(json, isRoot ? "^[{\\[]" : open);
      return Calls.when(
          isCandidate, unless(isMixed, "Not a JSON array of objects", json, Literal.TRUE));
    }
    if (type.element() instanceof JsonType.Scalar scalar && scalar.type().is(DataType.Kind.TEXT)) {
      return matches(json, open);
    }
    String key = type.isMap() ? STRING + ":" : "";
    return matches(
        json, open + "(?:" + key + "(?:null|" + pattern(type.element()) + ")[,}\\]])*[}\\]]?\\z");
  }

  /** Returns a pattern for just the JSON that Spark reads as a type. */
  private static String pattern(JsonType type) {
    JsonType.Scalar scalar =
        type instanceof JsonType.Scalar own ? own : new JsonType.Scalar(DataType.OTHER, 0);
    return switch (scalar.type().kind()) {
      case BOOLEAN -> "true|false";
      case DOUBLE -> NUMBER + "|\"(?:NaN|[+-]?Infinity|[+-]INF)\"";
      case INTEGER, BIGINT -> {
        long least = -1L << ((scalar.bits() == 0 ? Integer.SIZE : scalar.bits()) - 1);
        yield least + "|-?(?:" + upTo(Long.toString(~least)) + ")";
      }
      default ->
          throw QueryErrors.unsupported(
              "from_json reads arrays and maps of strings, integers, doubles and booleans, and arrays of structs");
    };
  }

  /** Returns a pattern for the whole numbers from zero to a limit. */
  private static String upTo(String limit) {
    StringJoiner numbers =
        new StringJoiner("|").add(limit).add("\\d{1," + (limit.length() - 1) + "}");
    for (int i = 0; i < limit.length(); i++) {
      int digit = limit.charAt(i) - '0';
      if (digit > 0) {
        numbers.add(
            limit.substring(0, i)
                + "[0-"
                + (digit - 1)
                + "]"
                + "\\d".repeat(limit.length() - i - 1));
      }
    }
    return numbers.toString();
  }
}

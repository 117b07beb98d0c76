package dev.quern.rewriter.function;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.NestedType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads fields of structs, elements of arrays and values of maps, each with its own type. */
public final class NestedFunctions {
  private NestedFunctions() {}

  /** Reads {@code value.a.b}. */
  public static Expr fields(Expr value, List<String> names, SqlEnvironment environment) {
    Expr result = value;
    for (String name : names) {
      result = ScalarFunctions.call(".", List.of(result, Literal.text(name)), environment);
    }
    return result;
  }

  /** Binds the call if it reads a nested value. Arrays of text have functions of their own. */
  static Optional<Expr> call(Arguments args) {
    NestedType nesting = args.size() == 0 ? null : args.type(0).nesting();
    // Names lose their case, so a map's keys must be written in brackets.
    if (args.name().equals(".") && (nesting == null || nesting.form() != NestedType.Form.STRUCT)) {
      throw QueryErrors.typeMismatch(
          "Only a struct has a field such as '%s', and this is %s"
              .formatted(args.constantText(1), args.type(0)));
    }
    if (nesting == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (nesting.form()) {
          case STRUCT -> Set.of(".", "[]").contains(args.name()) ? field(args, nesting) : null;
          case MAP ->
              switch (args.name()) {
                case "[]", "element_at", "try_element_at" -> value(args, nesting);
                default -> size(args);
              };
          case ARRAY ->
              switch (args.name()) {
                case "[]" ->
                    element(args, nesting, ArrayFunctions.place(args, args.isQuery() ? 1 : 0));
                case "get" -> element(args, nesting, ArrayFunctions.place(args, 0));
                case "element_at", "try_element_at" -> element(args, nesting, args.whole(1));
                default -> size(args);
              };
        });
  }

  private static @Nullable Expr size(Arguments args) {
    return Set.of("size", "cardinality", "array_size").contains(args.name())
        ? Calls.of(Operator.Nested.SIZE, DataType.INTEGER, args.expect(1).get(0))
        : null;
  }

  private static Expr field(Arguments args, NestedType struct) {
    String name = args.constantText(1);
    Column field = struct.find(name).orElse(null);
    if (field == null) {
      List<String> known = struct.members().stream().map(Column::name).toList();
      throw new QuernException(
          ErrorCode.UNKNOWN_COLUMN,
          "The struct has no field '" + name + "'" + Suggestions.didYouMean(name, known));
    }
    return Calls.of(Operator.Nested.FIELD, field.type(), args.get(0), Literal.text(field.name()));
  }

  private static Expr value(Arguments args, NestedType map) {
    // An integer key is widened, so one that is too large for the map is simply not found.
    DataType key = map.member(0).isInteger() ? DataType.BIGINT : map.member(0);
    return Calls.of(Operator.Nested.VALUE, map.member(1), args.expect(2).get(0), args.as(1, key));
  }

  private static Expr element(Arguments args, NestedType array, Expr place) {
    return Calls.of(Operator.Nested.ELEMENT, array.member(0), args.expect(2).get(0), place);
  }
}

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
import java.util.List;
import java.util.Optional;

/** Reads fields of structs, elements of arrays and values of maps, each with its own type. */
public final class NestedFunctions {
  private NestedFunctions() {}

  /** Reads {@code value.a.b}. */
  public static Expr fields(Expr value, List<String> names, SqlEnvironment environment) {
    Expr result = value;
    for (String name : names) {
      result =
          ScalarFunctions.call(".", List.of(result, new Literal(name, DataType.TEXT)), environment);
    }
    return result;
  }

  /** Binds the call if it reads a nested value. Arrays of text have functions of their own. */
  static Optional<Expr> call(Arguments args) {
    NestedType nesting = args.size() == 0 ? null : args.get(0).type().nesting();
    // Names lose their case, so a map's keys must be written in brackets.
    if (args.name().equals(".") && (nesting == null || nesting.form() != NestedType.Form.STRUCT)) {
      throw new QuernException(
          ErrorCode.TYPE_MISMATCH,
          "Only a struct has a field such as '"
              + args.constantText(1)
              + "', and this is "
              + args.get(0).type());
    }
    if (nesting == null) {
      return Optional.empty();
    }
    NestedType.Form form = nesting.form();
    return Optional.ofNullable(
        switch (args.name()) {
          case ".", "[]" ->
              switch (form) {
                case STRUCT -> field(args, nesting);
                case MAP -> value(args, nesting);
                case ARRAY -> fromStart(args, nesting, args.isQuery() ? 1 : 0);
              };
          case "get" -> form == NestedType.Form.ARRAY ? fromStart(args, nesting, 0) : null;
          case "element_at", "try_element_at" ->
              switch (form) {
                case STRUCT -> null;
                case MAP -> value(args, nesting);
                case ARRAY -> element(args, nesting, args.whole(1));
              };
          case "size", "cardinality", "array_size" ->
              form == NestedType.Form.STRUCT
                  ? null
                  : Calls.of(Operator.Nested.SIZE, DataType.INTEGER, args.expect(1).get(0));
          default -> null;
        });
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
    return Calls.of(
        Operator.Nested.FIELD, field.type(), args.get(0), new Literal(field.name(), DataType.TEXT));
  }

  private static Expr value(Arguments args, NestedType map) {
    // An integer key is widened, so one that is too large for the map is simply not found.
    DataType key = map.member(0).isInteger() ? DataType.BIGINT : map.member(0);
    return Calls.of(Operator.Nested.VALUE, map.member(1), args.expect(2).get(0), args.as(1, key));
  }

  private static Expr fromStart(Arguments args, NestedType array, int first) {
    Expr index = Formulas.within(args.whole(1), first, Integer.MAX_VALUE - 1L);
    return element(args, array, Formulas.plus(index, 1L - first));
  }

  private static Expr element(Arguments args, NestedType array, Expr place) {
    return Calls.of(Operator.Nested.ELEMENT, array.member(0), args.expect(2).get(0), place);
  }
}

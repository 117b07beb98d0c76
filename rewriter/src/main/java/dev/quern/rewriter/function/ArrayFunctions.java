package dev.quern.rewriter.function;

import static java.util.stream.Collectors.joining;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The functions that split text into arrays, and that read and join their elements. */
final class ArrayFunctions {
  /** Limits the self-overlaps of a separator that are checked. The shortest come first. */
  private static final int MAX_OVERLAPS = 16;

  private ArrayFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("[]", args -> element(args, args.isQuery() ? 1 : 0));
    functions.add("get", args -> element(args, 0));
    functions.add("try_element_at", Rewrite.alias("element_at"));
    functions.add(List.of("size", "array_size"), Rewrite.alias("cardinality"));
    functions.add("array_to_string", Rewrite.alias("array_join"));
    functions.add("array_length", ArrayFunctions::length);
    functions.add("split_part", ArrayFunctions::splitPart);
    functions.add("substring_index", ArrayFunctions::substringIndex);
    functions.add("concat_ws", ArrayFunctions::concatWithSeparator);
  }

  private static Expr element(Arguments args, int first) {
    Expr place = place(args.expect(2), first);
    return FunctionTable.call("element_at", args.as(0, DataType.TEXT_ARRAY), place);
  }

  /** Converts a subscript that counts from {@code first} to one from 1, or NULL if out of range. */
  static Expr place(Arguments args, int first) {
    return Formulas.plus(Formulas.within(args.whole(1), first, Integer.MAX_VALUE - 1L), 1L - first);
  }

  /** Implements {@code array_length}. An array has one dimension, and an empty one has none. */
  private static Expr length(Arguments args) {
    Expr size = FunctionTable.call("cardinality", args.expect(2).as(0, DataType.TEXT_ARRAY));
    return args.constantInt(1) == 1
        ? Formulas.within(size, 1, Integer.MAX_VALUE)
        : Literal.nullOf(DataType.INTEGER);
  }

  private static Expr splitPart(Arguments args) {
    Expr index = args.whole(2);
    if (index.equals(Literal.bigint(0))) {
      throw Literals.invalid("0", "part for split_part; the first is 1 and the last is -1");
    }
    String problem = "Not a valid part for split_part";
    Expr checked =
        index instanceof Literal
            ? index
            : Formulas.failIf(Calls.equal(index, Literal.of(0)), problem, index);
    Expr parts = FunctionTable.call("split_at_text", args.expect(3).text(0), args.text(1));
    Expr part = FunctionTable.call("element_at", parts, checked);
    return Formulas.strict(Formulas.orEmpty(part), args.text(0), args.text(1), index);
  }

  private static Expr substringIndex(Arguments args) {
    Expr separator = args.expect(3).text(1);
    Expr count = args.whole(2);
    Expr text = args.text(0);
    Expr checked = count.equals(Literal.bigint(1)) ? text : withoutOverlaps(text, separator);
    Expr parts = FunctionTable.call("split_at_text", checked, separator);
    Expr joined =
        FunctionTable.call(
            "array_join", FunctionTable.call("outer_elements", parts, count), separator);
    Expr result = Formulas.ifElse(Calls.equal(separator, Formulas.EMPTY), Formulas.EMPTY, joined);
    return Formulas.strict(result, text, count);
  }

  /** Fails on overlapping separators: Spark counts two '--' in '---', which no split does. */
  private static Expr withoutOverlaps(Expr text, Expr separator) {
    String known = Literal.valueOf(separator, String.class).orElse("");
    String overlaps =
        IntStream.range(1, known.length())
            .filter(shift -> known.regionMatches(shift, known, 0, known.length() - shift))
            .limit(MAX_OVERLAPS)
            .mapToObj(shift -> Regex.quote(known.substring(0, shift) + known))
            .collect(joining("|"));
    String problem = "substring_index cannot count separators that overlap";
    return overlaps.isEmpty()
        ? text
        : Formulas.failIf(RegexSearch.test(text, Regex.of(overlaps)), problem, text);
  }

  static boolean hasArray(Arguments args) {
    return args.values().stream().anyMatch(value -> value.type().is(DataType.Kind.TEXT_ARRAY));
  }

  /** Concatenates arrays. PostgreSQL skips a NULL array, while Spark returns NULL. */
  static Expr concat(Arguments args) {
    List<Expr> arrays = args.map(i -> args.as(i, DataType.TEXT_ARRAY));
    Expr all =
        arrays.stream().reduce((a, b) -> FunctionTable.call("concat_arrays", a, b)).orElseThrow();
    return args.isQuery() ? all : Formulas.strict(all, arrays.toArray(Expr[]::new));
  }

  /** Puts the separator before each value that is not NULL, and cuts off the first. */
  private static Expr concatWithSeparator(Arguments args) {
    Expr separator = args.expect(2, Integer.MAX_VALUE).text(0);
    List<Expr> parts = new ArrayList<>();
    for (int i = 1; i < args.size(); i++) {
      boolean isList = args.type(i).is(DataType.Kind.TEXT_ARRAY) && !args.isQuery();
      Expr part = isList ? joined(args.get(i), separator) : FormatFunctions.printed(args, i);
      parts.add(Formulas.orEmpty(Formulas.concat(separator, part)));
    }
    Expr start = Formulas.plus(FunctionTable.call("length", separator), 1);
    return FunctionTable.call("substring", Formulas.concat(parts), start);
  }

  /** Joins an array's elements, or gives NULL if they are all NULL. */
  private static Expr joined(Expr array, Expr separator) {
    Expr hasEmpty = FunctionTable.call("array_contains", array, Formulas.EMPTY);
    Expr all = FunctionTable.call("array_join", array, Formulas.EMPTY);
    Expr hasText = Calls.or(hasEmpty, Calls.test(Builtin.NOT_EQUAL, all, Formulas.EMPTY));
    return Calls.when(hasText, FunctionTable.call("array_join", array, separator));
  }
}

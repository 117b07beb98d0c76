package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.Language;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
    Expr index = Formulas.within(args.expect(2).whole(1), first, Integer.MAX_VALUE - 1L);
    return FunctionTable.call(
        "element_at", args.as(0, DataType.TEXT_ARRAY), Formulas.plus(index, 1L - first));
  }

  /** Implements {@code array_length}. An array has one dimension, and an empty one has none. */
  private static Expr length(Arguments args) {
    Expr size = FunctionTable.call("cardinality", args.expect(2).as(0, DataType.TEXT_ARRAY));
    return args.constantInt(1) == 1
        ? Formulas.within(size, 1, Integer.MAX_VALUE)
        : Literal.nullOf(DataType.INTEGER);
  }

  private static Expr parts(Arguments args) {
    return FunctionTable.call("split_at_text", args.expect(3).text(0), args.text(1));
  }

  private static Expr splitPart(Arguments args) {
    Expr index = args.whole(2);
    if (index.equals(Literal.bigint(0))) {
      throw Literals.invalid("0", "part for split_part; the first is 1 and the last is -1");
    }
    Expr checked =
        index instanceof Literal
            ? index
            : Formulas.failIf(
                Calls.equal(index, Literal.of(0)), "Not a valid part for split_part", index);
    Expr part = FunctionTable.call("element_at", parts(args), checked);
    return Formulas.strict(Formulas.orEmpty(part), args.text(0), args.text(1), index);
  }

  private static Expr substringIndex(Arguments args) {
    Expr separator = args.expect(3).text(1);
    Expr text =
        args.whole(2).equals(Literal.bigint(1))
            ? args.text(0)
            : withoutOverlaps(args.text(0), separator);
    Expr kept =
        FunctionTable.call(
            "outer_elements", parts(args.with(text, separator, args.get(2))), args.whole(2));
    Expr joined = FunctionTable.call("array_join", kept, separator);
    return Formulas.strict(
        Formulas.ifElse(Calls.equal(separator, Formulas.EMPTY), Formulas.EMPTY, joined),
        args.text(0),
        args.whole(2));
  }

  /** Fails on overlapping separators: Spark counts two '--' in '---', which no split does. */
  private static Expr withoutOverlaps(Expr text, Expr separator) {
    String known = Literal.valueOf(separator, String.class).orElse("");
    return IntStream.range(1, known.length())
        .filter(shift -> known.regionMatches(shift, known, 0, known.length() - shift))
        .limit(MAX_OVERLAPS)
        .mapToObj(shift -> Regex.quote(known.substring(0, shift) + known))
        .reduce((left, right) -> left + "|" + right)
        .map(
            overlap ->
                Formulas.failIf(
                    RegexFunctions.matches(text, new Regex(overlap, "s")),
                    "substring_index cannot count separators that overlap",
                    text))
        .orElse(text);
  }

  static boolean hasArray(Arguments args) {
    return args.values().stream().anyMatch(value -> value.type().is(DataType.Kind.TEXT_ARRAY));
  }

  /** Concatenates arrays. PostgreSQL skips a NULL array, while Spark returns NULL. */
  static Expr concat(Arguments args) {
    Expr[] arrays =
        IntStream.range(0, args.size())
            .mapToObj(i -> args.as(i, DataType.TEXT_ARRAY))
            .toArray(Expr[]::new);
    Expr all =
        Stream.of(arrays)
            .reduce((left, right) -> FunctionTable.call("concat_arrays", left, right))
            .orElseThrow();
    return args.isQuery() ? all : Formulas.strict(all, arrays);
  }

  static Expr asText(Expr array, Language language) {
    return FunctionTable.call(language == Language.QUERY ? "in_braces" : "in_brackets", array);
  }

  /** Puts the separator before each value that is not NULL, and cuts off the first. */
  private static Expr concatWithSeparator(Arguments args) {
    Expr separator = args.expect(2, Integer.MAX_VALUE).text(0);
    List<Expr> parts =
        IntStream.range(1, args.size())
            .mapToObj(
                i ->
                    args.get(i).type().is(DataType.Kind.TEXT_ARRAY) && !args.isQuery()
                        ? joined(args.get(i), separator)
                        : FormatFunctions.printed(args, i))
            .map(part -> Formulas.orEmpty(Formulas.concat(separator, part)))
            .toList();
    return FunctionTable.call(
        "substring",
        Formulas.concat(parts),
        Formulas.plus(FunctionTable.call("length", separator), 1));
  }

  /** Joins an array's elements, or gives NULL if they are all NULL. */
  private static Expr joined(Expr array, Expr separator) {
    Expr hasText =
        Calls.or(
            FunctionTable.call("array_contains", array, Formulas.EMPTY),
            Calls.test(
                Builtin.NOT_EQUAL,
                FunctionTable.call("array_join", array, Formulas.EMPTY),
                Formulas.EMPTY));
    return Calls.when(hasText, FunctionTable.call("array_join", array, separator));
  }
}

package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;

/**
 * The functions that find, cut and pad text. The function table has PostgreSQL's meanings, and
 * Spark's are built on them.
 */
final class SubstringFunctions {
  private SubstringFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add(
        List.of("substring", "substr"),
        Rewrite.byLanguage(
            SubstringFunctions::byPlaceOrPattern, SubstringFunctions::fromEitherEnd));
    functions.add(
        List.of("left", "right"), Rewrite.byLanguage(FunctionTable::call, SubstringFunctions::end));
    functions.add(
        List.of("trim", "ltrim", "rtrim"),
        Rewrite.byLanguage(FunctionTable::call, SubstringFunctions::trimCharactersFirst));
    functions.add("overlay", Rewrite.inQueries(SubstringFunctions::overlay));
    functions.add("btrim", Rewrite.alias("trim"));
    functions.add(List.of("lpad", "rpad"), SubstringFunctions::pad);
    functions.add("instr", Rewrite.alias("strpos"));
    functions.add(List.of("locate", "position"), SubstringFunctions::locate);
    functions.add(
        "contains",
        args ->
            Calls.isPositive(FunctionTable.call("strpos", args.expect(2).text(0), args.text(1))));
    functions.add(List.of("startswith", "starts_with"), args -> hasEnd("left", args));
    functions.add("endswith", args -> hasEnd("right", args));
  }

  private static Expr byPlaceOrPattern(Arguments args) {
    boolean hasPattern =
        args.name().equals("substring")
            && args.size() == 2
            && Literal.valueOf(args.get(1), String.class).isPresent();
    if (hasPattern) {
      return RegexFunctions.substring(args);
    }
    if (args.size() != 3) {
      return FunctionTable.call("substring", args);
    }
    Expr length = Formulas.bounded(args.whole(2), 0, Long.MAX_VALUE, "length of a substring");
    return FunctionTable.call("substring", args.with(args.get(0), args.get(1), length));
  }

  private static Expr overlay(Arguments args) {
    Expr start =
        Formulas.bounded(args.expect(3, 4).whole(2), 1, Integer.MAX_VALUE, "place for overlay");
    Expr replaced = args.size() == 4 ? args.whole(3) : FunctionTable.call("length", args.text(1));
    return Formulas.concat(
        FunctionTable.call("left", args.text(0), Formulas.plus(start, -1)),
        args.text(1),
        FunctionTable.call("substring", args.text(0), Arithmetic.add(start, replaced)));
  }

  private static Expr fromEitherEnd(Arguments args) {
    Expr text = args.expect(2, 3).text(0);
    Expr place = args.whole(1);
    Expr fromEnd = Formulas.plus(Arithmetic.add(FunctionTable.call("length", text), place), 1);
    Expr start =
        Formulas.ifBelow(place, 0, fromEnd, Formulas.ifBelow(place, 1, Literal.of(1), place));
    return args.size() == 2
        ? FunctionTable.call("substring", text, start)
        : FunctionTable.call("substring", text, start, args.whole(2));
  }

  private static Expr end(Arguments args) {
    Expr count = args.expect(2).whole(1);
    return FunctionTable.call(
        args.with(args.get(0), Formulas.ifBelow(count, 0, Literal.of(0), count)));
  }

  private static Expr trimCharactersFirst(Arguments args) {
    return FunctionTable.call(args.size() == 2 ? args.with(args.get(1), args.get(0)) : args);
  }

  private static Expr pad(Arguments args) {
    return args.size() == 2
        ? FunctionTable.call(args.withDefault(2, Literal.text(" ")))
        : Formulas.strict(FunctionTable.call(args), args.text(2));
  }

  private static Expr locate(Arguments args) {
    Expr wanted = args.expect(2, 3).text(0);
    if (args.size() == 2) {
      return FunctionTable.call("strpos", args.text(1), wanted);
    }
    Expr start = args.whole(2);
    Expr found =
        FunctionTable.call("strpos", FunctionTable.call("substring", args.text(1), start), wanted);
    // Spark finds empty text at 1 whatever the start, and gives 0 if the start is NULL.
    Expr skipped =
        Formulas.ifBelow(
            FunctionTable.call("length", wanted), 1, Literal.of(0), Formulas.plus(start, -1));
    Expr place = Formulas.ifBelow(found, 1, found, Arithmetic.add(found, skipped));
    Expr known = Formulas.ifBelow(start, 1, Formulas.times(found, 0), place);
    return Calls.cast(
        Formulas.ifElse(Calls.isNull(start), Literal.bigint(0), known), DataType.INTEGER);
  }

  private static Expr hasEnd(String side, Arguments args) {
    Expr end = args.expect(2).text(1);
    return Calls.equal(
        FunctionTable.call(side, args.text(0), FunctionTable.call("length", end)), end);
  }
}

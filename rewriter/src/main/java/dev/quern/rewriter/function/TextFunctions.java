package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Functions on text whose meaning the function table cannot state alone. */
final class TextFunctions {
  private TextFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("||", TextFunctions::concatOperator);
    functions.add("concat", TextFunctions::concat);
    functions.add(List.of("len", "char_length", "character_length"), Rewrite.alias("length"));
    functions.add("chr", TextFunctions::character);
    functions.add("replace", args -> FunctionTable.call(args.withDefault(2, Formulas.EMPTY)));
    functions.add("LIKE", args -> like(args, text -> text));
    functions.add("ILIKE", args -> like(args, text -> LetterCase.lower(text, args.language())));
  }

  private static Expr concatOperator(Arguments args) {
    return ArrayFunctions.hasArray(args)
        ? ArrayFunctions.concat(args)
        : Formulas.concat(args.map(i -> args.cast(i, DataType.TEXT)));
  }

  /** Concatenates values. PostgreSQL skips NULLs, while Spark returns NULL. */
  private static Expr concat(Arguments args) {
    if (ArrayFunctions.hasArray(args) && !args.isQuery()) {
      return ArrayFunctions.concat(args);
    }
    List<Expr> parts = args.expect(1, Integer.MAX_VALUE).map(i -> FormatFunctions.printed(args, i));
    return Calls.of(
        Builtin.CONCAT,
        DataType.TEXT,
        args.isQuery() ? parts.stream().map(Formulas::orEmpty).toList() : parts);
  }

  /** Spark takes only the last byte of the number, and has empty text for a negative one. */
  private static Expr character(Arguments args) {
    Expr code = args.expect(1).whole(0);
    if (args.isQuery()) {
      return FunctionTable.call(
          "character", Formulas.bounded(code, 1, Character.MAX_CODE_POINT, "code point"));
    }
    return Formulas.ifElse(
        Calls.isNegative(code),
        Formulas.EMPTY,
        FunctionTable.call("character", Formulas.modulo(code, 256)));
  }

  /** Returns what follows ESCAPE in a LIKE or SIMILAR TO, which may be empty. */
  static String escapeCharacter(Arguments args) {
    String escape = args.size() > 2 ? args.constantText(2) : "\\";
    if (escape.length() > 1) {
      throw Literals.invalid(escape, "escape character");
    }
    return escape;
  }

  private static Expr like(Arguments args, UnaryOperator<Expr> folding) {
    String escape = escapeCharacter(args);
    return Calls.test(
        Builtin.LIKE,
        folding.apply(args.text(0)),
        folding.apply(withoutRedundantEscapes(args.text(1), escape)),
        Literal.text(escape));
  }

  /** Drops an escape before an ordinary character, which Trino refuses and the others ignore. */
  private static Expr withoutRedundantEscapes(Expr pattern, String escape) {
    Optional<String> text = Literal.valueOf(pattern, String.class);
    if (text.isEmpty() || escape.isEmpty()) {
      return pattern;
    }
    Matcher escaped =
        Pattern.compile(Pattern.quote(escape) + "(.?)", Pattern.DOTALL).matcher(text.get());
    return Literal.text(
        escaped.replaceAll(
            match -> {
              if (match.group(1).isEmpty()) {
                throw Literals.invalid(text.get(), "pattern; it ends in the escape character");
              }
              return Matcher.quoteReplacement(
                  ("%_" + escape).contains(match.group(1)) ? match.group() : match.group(1));
            }));
  }
}

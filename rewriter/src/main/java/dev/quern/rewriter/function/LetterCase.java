package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Upper and lower case by Unicode's full mappings, as in Spark and in PostgreSQL with ICU. DuckDB
 * and Trino map one letter to one, so they are told of the exceptions.
 */
final class LetterCase {
  /** Letters such as ß, whose capital is several. */
  private static final int[] EXPANDING = letters(letter -> upperCase(letter).length() > 1);

  /** Also letters such as ǆ, which start a word with other than their capital. */
  private static final int[] TITLED =
      letters(
          letter ->
              upperCase(letter).length() > 1
                  || Character.toTitleCase(letter) != Character.toUpperCase(letter));

  private static final String IOTA_SUBSCRIPT = "\u0345";

  private LetterCase() {}

  static void register(BiConsumer<String, Rewrite> functions) {
    for (String name : List.of("lower", "lcase")) {
      functions.accept(name, args -> lower(args.expect(1).text(0)));
    }
    for (String name : List.of("upper", "ucase")) {
      functions.accept(
          name,
          args -> mapped("upper_case", args.expect(1).text(0), EXPANDING, LetterCase::upperCase));
    }
    functions.accept(
        "initcap",
        args ->
            mapped(
                args.environment().isQuery() ? "initcap_words" : "initcap_after_spaces",
                FunctionTable.call("with_final_sigmas", args.expect(1).text(0)),
                TITLED,
                LetterCase::titleCase));
  }

  static Expr lower(Expr text) {
    return FunctionTable.call("lower_case", FunctionTable.call("with_final_sigmas", text));
  }

  private static Expr mapped(
      String function, Expr text, int[] exceptions, IntFunction<String> mapping) {
    return FunctionTable.call(
        function,
        text,
        Literal.text(new String(exceptions, 0, exceptions.length)),
        Literal.text(IntStream.of(exceptions).mapToObj(mapping).collect(Collectors.joining(" "))));
  }

  private static int[] letters(IntPredicate test) {
    return IntStream.rangeClosed(0, Character.MAX_VALUE)
        .filter(
            letter ->
                Character.isLowerCase(letter)
                    || Character.isUpperCase(letter)
                    || Character.isTitleCase(letter))
        .filter(test)
        .toArray();
  }

  private static String upperCase(int letter) {
    return Character.toString(letter).toUpperCase(Locale.ROOT);
  }

  private static String titleCase(int letter) {
    String capitals = upperCase(letter);
    if (capitals.length() == 1 || Character.isTitleCase(Character.toTitleCase(letter))) {
      return Character.toString(Character.toTitleCase(letter));
    }
    int rest = Character.isUpperCase(capitals.charAt(0)) ? 1 : 2;
    return capitals.substring(0, rest)
        + capitals.substring(rest).replace("Ι", IOTA_SUBSCRIPT).toLowerCase(Locale.ROOT);
  }
}

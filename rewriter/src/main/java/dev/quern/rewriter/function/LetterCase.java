package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.Language;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The functions that change case. Spark follows Unicode in full, so the capital of ß is SS.
 * PostgreSQL, with its default locale provider, maps each letter to a single one. No engine does
 * both, so each is given the exceptions as arguments.
 */
final class LetterCase {
  /** Letters such as ß, whose upper case is several letters. */
  private static final int[] EXPANDING = letters(letter -> upperCase(letter).length() > 1);

  /** Those, and letters such as ǆ, whose title case differs from their upper case. */
  private static final int[] TITLED =
      letters(
          letter ->
              upperCase(letter).length() > 1
                  || Character.toTitleCase(letter) != Character.toUpperCase(letter));

  private static final String IOTA_SUBSCRIPT = "\u0345";

  /** The start of a plane for private use, whose characters have no case. */
  private static final int FIRST_PLACEHOLDER = 0x100000;

  private static final Literal EXPANDING_LETTERS = toLiteral(EXPANDING, Character::toString, "");
  private static final Literal FULL_CAPITALS = toLiteral(EXPANDING, LetterCase::upperCase, " ");
  private static final Literal SINGLE_CAPITALS =
      toLiteral(EXPANDING, letter -> Character.toString(Character.toUpperCase(letter)), "");
  private static final Literal PLACEHOLDERS =
      toLiteral(EXPANDING, letter -> Character.toString(FIRST_PLACEHOLDER + letter), "");
  private static final Literal TITLED_LETTERS = toLiteral(TITLED, Character::toString, "");
  private static final Literal TITLES = toLiteral(TITLED, LetterCase::titleCase, " ");

  private LetterCase() {}

  static void register(FunctionRegistry functions) {
    functions.add(List.of("lower", "lcase"), args -> lower(text(args), args.language()));
    functions.add(List.of("upper", "ucase"), args -> upper(text(args), args.language()));
    functions.add("initcap", args -> initcap(text(args), args.language()));
  }

  private static Expr upper(Expr text, Language language) {
    return language == Language.QUERY
        ? FunctionTable.call(
            "upper_letters", text, EXPANDING_LETTERS, PLACEHOLDERS, SINGLE_CAPITALS)
        : FunctionTable.call("upper_case", text, EXPANDING_LETTERS, FULL_CAPITALS);
  }

  private static Expr initcap(Expr text, Language language) {
    return language == Language.QUERY
        ? FunctionTable.call("initcap_words", text, EXPANDING_LETTERS, SINGLE_CAPITALS)
        : FunctionTable.call("initcap_after_spaces", withFinalSigmas(text), TITLED_LETTERS, TITLES);
  }

  static Expr lower(Expr text, Language language) {
    return language == Language.QUERY
        ? FunctionTable.call("lower_letters", text)
        : FunctionTable.call("lower_case", withFinalSigmas(text));
  }

  private static Expr withFinalSigmas(Expr text) {
    return FunctionTable.call("with_final_sigmas", text);
  }

  private static Expr text(Arguments args) {
    return args.expect(1).text(0);
  }

  private static Literal toLiteral(int[] letters, IntFunction<String> mapping, String separator) {
    return Literal.text(
        IntStream.of(letters).mapToObj(mapping).collect(Collectors.joining(separator)));
  }

  private static int[] letters(IntPredicate test) {
    return IntStream.rangeClosed(0, Character.MAX_VALUE)
        .filter(
            c -> Character.isLowerCase(c) || Character.isUpperCase(c) || Character.isTitleCase(c))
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

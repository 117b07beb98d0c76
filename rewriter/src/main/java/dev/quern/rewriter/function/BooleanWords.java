package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.Language;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The words that a language reads as booleans, in any case and with space around them. */
record BooleanWords(List<String> yes, List<String> no) {
  private static final BooleanWords SPARK =
      new BooleanWords(
          List.of("t", "true", "y", "yes", "1"), List.of("f", "false", "n", "no", "0"));

  private static final BooleanWords POSTGRES =
      new BooleanWords(
          List.of("t", "tr", "tru", "true", "y", "ye", "yes", "on", "1"),
          List.of("f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0"));

  static BooleanWords of(Language language) {
    return language == Language.QUERY ? POSTGRES : SPARK;
  }

  Literal constant(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    if (!yes.contains(word) && !no.contains(word)) {
      throw Literals.invalid(text, "boolean");
    }
    return Literal.of(yes.contains(word));
  }

  /** Converts text to a boolean, or to NULL if it is none of the words. */
  Expr read(Expr text) {
    Expr trimmed = FunctionTable.call("trim", text, Literal.text(" \t\n\013\f\r"));
    Expr word = FunctionTable.call("lower_letters", trimmed);
    return Calls.of(
        Builtin.CASE,
        DataType.BOOLEAN,
        isOneOf(word, yes),
        Literal.TRUE,
        isOneOf(word, no),
        Literal.FALSE,
        Literal.nullOf(DataType.BOOLEAN));
  }

  private static Expr isOneOf(Expr word, List<String> words) {
    Stream<Expr> operands = Stream.concat(Stream.of(word), words.stream().map(Literal::text));
    return Calls.of(Builtin.IN, DataType.BOOLEAN, operands.toList());
  }
}

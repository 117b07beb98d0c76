package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pattern of {@code to_char} for numbers.
 *
 * @param whole the nines, zeros and commas before the point
 * @param fraction the nines and zeros after it
 * @param pads whether blanks stand for what is left out, as they do without {@code FM}
 */
record NumberPattern(String prefix, String whole, String fraction, String suffix, boolean pads) {
  private static final String TEXT = "((?:[ $%#()/:*+\\-\\P{ASCII}]|\"[^\"\\\\]*+\")*+)";
  private static final Pattern SHAPE =
      Pattern.compile(
          "(FM)?" + TEXT + "(FM)?([09](?:[,G]?[09]){0,27})(?:[.D]([09]{1,10}))?" + TEXT,
          Pattern.CASE_INSENSITIVE);

  static NumberPattern of(String pattern) {
    Matcher parts = SHAPE.matcher(pattern);
    if (!parts.matches()) {
      throw QueryErrors.unsupported(
          "The number pattern '" + pattern + "' is not supported; write one like 'FM$999,990.00'");
    }
    return new NumberPattern(
        parts.group(2).replace("\"", ""),
        parts.group(4).replaceAll("[Gg]", ","),
        Objects.requireNonNullElse(parts.group(5), ""),
        parts.group(6).replace("\"", ""),
        parts.group(1) == null && parts.group(3) == null);
  }

  Expr write(Expr number) {
    int places = fraction.length();
    boolean isDouble = number.type().is(DataType.Kind.DOUBLE);
    Expr nearest = isDouble ? asPrinted(number, places) : Arithmetic.round(number, places);
    Expr rounded = Calls.cast(nearest, DataType.decimal(DataType.MAX_PRECISION, places));
    String layout = whole + (places == 0 ? "" : "." + fraction);
    Literal width = Literal.of(layout.replace(",", "").length());
    Expr digits =
        FunctionTable.call(
            "pad_with_zeros", Calls.cast(FunctionTable.call("abs", rounded), DataType.TEXT), width);
    Expr body =
        Formulas.ifElse(
            Calls.test(Builtin.GREATER, FunctionTable.call("length", digits), width),
            Literal.text(layout.replaceAll("[09]", "#")),
            Formulas.concat(wholePart(digits), fractionPart(digits)));
    if (!pads && !layout.contains("0") && places > 0) {
      body = Formulas.ifElse(Calls.equal(rounded, Literal.of(0)), Literal.text("0."), body);
    }
    Expr sign = Formulas.ifElse(Calls.isNegative(rounded), Literal.text("-"), Formulas.EMPTY);
    Expr signed = Formulas.concat(sign, body);
    Literal length = Literal.of(layout.length() + 1L);
    Expr padded = pads ? FunctionTable.call("lpad", signed, length, Literal.text(" ")) : signed;
    return Formulas.concat(Literal.text(prefix), padded, Literal.text(suffix));
  }

  private static Expr asPrinted(Expr number, int places) {
    Literal unit = new Literal(Math.pow(10, places), DataType.DOUBLE);
    return Arithmetic.divide(FunctionTable.call("printed_digits", number, unit), unit);
  }

  /** Leading zeros show from the pattern's first 0 on, and a whole number keeps its last digit. */
  private Expr wholePart(Expr digits) {
    int firstKept =
        whole.contains("0") ? whole.indexOf('0') : whole.length() - (fraction.isEmpty() ? 1 : 0);
    Expr optional = grouped(digits, 0, firstKept);
    return Formulas.concat(
        FunctionTable.call("ltrim", optional, Literal.text("0,")),
        grouped(digits, firstKept, whole.length()));
  }

  /** Returns the digits and commas for a stretch of the pattern. */
  private Expr grouped(Expr digits, int from, int to) {
    List<Expr> parts = new ArrayList<>(List.of(Formulas.EMPTY));
    int next = whole.substring(0, from).replace(",", "").length();
    for (String run : whole.substring(from, to).split("(?=,)|(?<=,)", -1)) {
      if (run.equals(",") || run.isEmpty()) {
        parts.add(Literal.text(run));
      } else {
        parts.add(slice(digits, next, run.length()));
        next += run.length();
      }
    }
    return Formulas.concat(parts);
  }

  private Expr fractionPart(Expr digits) {
    if (fraction.isEmpty()) {
      return Formulas.EMPTY;
    }
    int point = whole.replace(",", "").length();
    int kept = pads ? fraction.length() : fraction.lastIndexOf('0') + 1;
    Expr optional = slice(digits, point + 1 + kept, fraction.length() - kept);
    return Formulas.concat(
        slice(digits, point, kept + 1), FunctionTable.call("rtrim", optional, Literal.text("0")));
  }

  private static Expr slice(Expr text, int skipped, int length) {
    return length == 0
        ? Formulas.EMPTY
        : FunctionTable.call("substring", text, Literal.of(skipped + 1L), Literal.of(length));
  }
}

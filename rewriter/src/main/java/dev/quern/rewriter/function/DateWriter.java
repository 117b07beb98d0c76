package dev.quern.rewriter.function;

import com.google.common.base.Strings;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Writes a local time as text from its parts, so that a rollup by month serves a pattern of years
 * and months.
 */
final class DateWriter {
  private DateWriter() {}

  static Expr write(Expr time, DatePattern pattern) {
    List<Expr> texts = pattern.pieces().stream().map(piece -> piece(time, piece)).toList();
    return pattern.pieces().stream().allMatch(DatePattern.Text.class::isInstance)
        ? Formulas.strict(Formulas.concat(MoreLists.concat(List.of(Formulas.EMPTY), texts)), time)
        : Formulas.concat(texts);
  }

  private static Expr piece(Expr time, DatePattern.Piece piece) {
    if (piece instanceof DatePattern.Digits digits) {
      Expr number = value(time, digits.element());
      return digits.element() == DatePattern.Element.FRACTION
          ? FunctionTable.call("left", padded(number, 6), Literal.of(digits.width()))
          : padded(number, digits.width());
    }
    if (piece instanceof DatePattern.Name name) {
      return name(value(time, name.element()), name.names());
    }
    return Literal.text(((DatePattern.Text) piece).text());
  }

  static Expr padded(Expr number, int width) {
    Expr text = Calls.cast(number, DataType.TEXT);
    if (width == 1) {
      return text;
    }
    return Literal.valueOf(text, String.class)
        .<Expr>map(known -> Literal.text(Strings.padStart(known, width, '0')))
        .orElseGet(() -> FunctionTable.call("pad_with_zeros", text, Literal.of(width)));
  }

  private static Expr name(Expr number, List<String> names) {
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      operands.add(Calls.equal(number, Literal.of(i + 1L)));
      operands.add(Literal.text(names.get(i)));
    }
    operands.add(Literal.nullOf(DataType.TEXT));
    return Calls.of(Builtin.CASE, DataType.TEXT, operands);
  }

  private static Expr value(Expr time, DatePattern.Element element) {
    Function<DatePart, Expr> part = which -> TimeFunctions.extract(which, time);
    return switch (element) {
      case YEAR_OF_CENTURY -> Formulas.modulo(part.apply(DatePart.YEAR), 100);
      case WEEKDAY -> part.apply(DatePart.ISO_WEEKDAY);
      case WEEKDAY_FROM_SUNDAY ->
          Formulas.plus(Formulas.modulo(part.apply(DatePart.ISO_WEEKDAY), 7), 1);
      case WEEK_OF_YEAR -> Formulas.divide(Formulas.plus(part.apply(DatePart.DAY_OF_YEAR), 6), 7);
      case WEEK_OF_MONTH -> Formulas.divide(Formulas.plus(part.apply(DatePart.DAY), 6), 7);
      case HALF_OF_DAY -> Formulas.plus(Formulas.divide(part.apply(DatePart.HOUR), 12), 1);
      case HOUR_OF_HALF ->
          Formulas.plus(Formulas.modulo(Formulas.plus(part.apply(DatePart.HOUR), 11), 12), 1);
      case YEAR, QUARTER, MONTH, DAY, DAY_OF_YEAR, ISO_YEAR, ISO_WEEK, HOUR, MINUTE, SECOND ->
          part.apply(DatePart.valueOf(element.name()));
      case FRACTION -> TimeFunctions.microsInto(DateUnit.SECOND, time);
    };
  }
}

package dev.quern.connector.postgres.dialect;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.render.Dialect;
import dev.quern.rewriter.render.NumberWriter;
import dev.quern.rewriter.render.Template;
import java.util.List;

/** Writes arithmetic for PostgreSQL, whose decimals have any number of digits. */
final class PostgresNumbers extends NumberWriter {
  PostgresNumbers(Dialect dialect) {
    super(dialect);
  }

  @Override
  protected String write(Builtin operator, Call call, List<String> args) {
    if (operator != Builtin.REMAINDER || !call.type().is(DataType.Kind.DOUBLE)) {
      return super.write(operator, call, args);
    }
    if (!isWhole(call.arg(1))) {
      throw new QuernException(
          ErrorCode.UNSUPPORTED,
          "On PostgreSQL the remainder of a double needs a whole divisor; cast both to decimals");
    }
    return Template.fill("({0} - {1} * trunc({0} / nullif({1}, 0)))", args);
  }

  private static boolean isWhole(Expr divisor) {
    return (divisor instanceof Call cast && cast.is(Builtin.CAST) && cast.arg(0).type().isInteger())
        || Literal.valueOf(divisor, Double.class).filter(v -> v == Math.rint(v)).isPresent();
  }

  @Override
  public List<String> aligned(Call call, List<String> args) {
    return args;
  }

  @Override
  protected String product(Call call, List<String> args) {
    String product = Dialect.infix("*", args);
    return excessPlaces(call) == 0 ? product : dialect.cast(product, call.type());
  }

  /** PostgreSQL's own quotient has about 16 digits. Here one extra place decides the rounding. */
  @Override
  protected String quotient(Call call, List<String> args) {
    if (call.type().isUnsized()) {
      return Template.fill("({0} / nullif({1}, 0))", args);
    }
    String places = String.valueOf(call.type().scale() + 1);
    return dialect.cast(
        Template.fill(
            "div({0} * 1e{2}, nullif({1}, 0)) * 1e-{2}", List.of(args.get(0), args.get(1), places)),
        call.type());
  }
}

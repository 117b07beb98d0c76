package dev.quern.rewriter.derivation;

import com.google.common.collect.Iterables;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.ViewSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Recognizes a calendar that is joined on a surrogate key. Its date identifies its row, unlike the
 * date of an order or a customer, but only its names say so.
 */
final class KeyedCalendars {
  private static final Pattern TABLE =
      Pattern.compile("(?i)(d_|dim_?)?(dates?|days?|\\w*calendar)(_?dim|_dimension)?");

  /** Matches date_key, d_datekey and OrderDateKey, but not candidate_id. */
  private static final Pattern KEY =
      Pattern.compile(
          "(?i:(.*[_ ])?(date|day|dt|calendar)[_ ]?(key|id|sk))|.*(Date|Day)(Key|Id|ID|SK)");

  private KeyedCalendars() {}

  /** Returns the join's first date column, or else its first time, if it is such a calendar. */
  static Optional<Expr> dateOf(Join join) {
    List<Expr> key = join.key();
    if (join.kind() == Join.Kind.ONE_TO_MANY
        || key.size() != 1
        || key.get(0).type().isTemporal()
        || !isNamedLikeOne(join)) {
      return Optional.empty();
    }
    return join.columns().stream()
        .filter(column -> column.type().isTemporal())
        .min(Comparator.comparing(column -> !column.type().is(DataType.Kind.DATE)));
  }

  private static boolean isNamedLikeOne(Join join) {
    return (join.source() instanceof ViewSource.Table table
            && TABLE.matcher(Iterables.getLast(table.table().parts())).matches())
        || join.condition().find(SourceColumn.class).stream()
            .anyMatch(column -> KEY.matcher(column.name()).matches());
  }
}

package dev.quern.rewriter.derivation;

import com.google.common.collect.Iterables;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.ViewSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** All that some values determine in a dataset, through expressions and many-to-one joins. */
public final class Dependencies {
  /** A calendar's date identifies its row, even if the join is made on a surrogate key. */
  private static final Pattern CALENDAR =
      Pattern.compile("(?i)(d_|dim_?)?(dates?|days?|calendar)(_?dim|_dimension)?");

  private final List<Expr> known;
  private final List<Join> joins = new ArrayList<>();

  public Dependencies(Dataset dataset, Collection<Expr> given) {
    this.known = new ArrayList<>(given);
    List<Join> open = new ArrayList<>(dataset.joins());
    open.removeIf(join -> join.kind() == Join.Kind.ONE_TO_MANY || !join.isStable());
    int before;
    do {
      before = open.size();
      open.removeIf(this::add);
    } while (open.size() < before);
    joins.sort(Comparator.comparingInt(dataset.joins()::indexOf));
  }

  public boolean determine(Expr value) {
    return determine(List.of(value));
  }

  public boolean determine(Collection<Expr> values) {
    return Derivation.determines(known, values);
  }

  /** Returns the joins whose row is determined, each after those that it depends on. */
  public List<Join> joins() {
    return joins;
  }

  private boolean add(Join join) {
    if (determine(join.key()) || calendarDate(join).filter(this::determine).isPresent()) {
      join.equalities().stream()
          .filter(equal -> join.owns(equal.arg(0)))
          .forEach(equal -> known.add(equal.arg(1)));
    } else if (!Derivation.determines(
        MoreLists.concat(known, join.key()), List.of(join.condition()))) {
      return false;
    }
    known.addAll(join.columns());
    return joins.add(join);
  }

  /** Returns the first date column of a table that is named like a calendar and has one key. */
  private static Optional<Expr> calendarDate(Join join) {
    boolean isCalendar =
        join.source() instanceof ViewSource.Table table
            && CALENDAR.matcher(Iterables.getLast(table.table().parts())).matches()
            && join.key().size() == 1
            && !join.key().get(0).type().isTemporal();
    return join.columns().stream()
        .filter(column -> isCalendar && column.type().is(DataType.Kind.DATE))
        .findFirst();
  }
}

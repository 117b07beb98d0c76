package dev.quern.rewriter.derivation;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** All that some values determine in a dataset, through expressions and many-to-one joins. */
public final class Dependencies {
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
    if (determine(join.key()) || KeyedCalendars.dateOf(join).filter(this::determine).isPresent()) {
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
}

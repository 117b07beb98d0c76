package dev.quern.rewriter.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** Joins lists, and the items of a list. */
public final class MoreLists {
  private MoreLists() {}

  /** Returns a new, unmodifiable list. */
  @SafeVarargs
  public static <T> List<T> concat(List<? extends T>... lists) {
    List<T> all = new ArrayList<>();
    for (List<? extends T> list : lists) {
      all.addAll(list);
    }
    return List.copyOf(all);
  }

  /** Joins the items, of which there is at least one, in a tree that is as shallow as can be. */
  public static <T> T reduceInHalves(List<T> items, BinaryOperator<T> join) {
    int middle = items.size() / 2;
    if (middle == 0) {
      return items.get(0);
    }
    T left = reduceInHalves(items.subList(0, middle), join);
    return join.apply(left, reduceInHalves(items.subList(middle, items.size()), join));
  }
}

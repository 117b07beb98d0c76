package dev.quern.rewriter.algebra;

import java.util.ArrayList;
import java.util.List;

/** Joins lists into new, unmodifiable ones. */
public final class MoreLists {
  private MoreLists() {}

  @SafeVarargs
  public static <T> List<T> concat(List<? extends T>... lists) {
    List<T> all = new ArrayList<>();
    for (List<? extends T> list : lists) {
      all.addAll(list);
    }
    return List.copyOf(all);
  }
}

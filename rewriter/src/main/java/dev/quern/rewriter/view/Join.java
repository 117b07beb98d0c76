package dev.quern.rewriter.view;

import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A join, known by the names that lead to it from the source. A many-to-one join is a left join. A
 * one-to-many join starts a branch, whose rows only its own aggregates see.
 */
public record Join(List<String> path, ViewSource source, Expr condition, Join.Kind kind) {
  /** How many rows it may match, and whether that is checked. */
  public enum Kind {
    MANY_TO_ONE,
    RELIED_ON_TO_ONE,
    ONE_TO_MANY
  }

  public String name() {
    return String.join(".", path);
  }

  public boolean isStable() {
    return condition.isStable() && source.isStable();
  }

  /** Returns the path of the one other table that its condition reads, or else the source's. */
  public List<String> parent() {
    Set<List<String>> others = othersRead();
    return others.size() == 1 ? others.iterator().next() : List.of();
  }

  public boolean readsOnlyParent() {
    return othersRead().size() <= 1;
  }

  /** Returns the equalities that its condition requires, each also with its sides swapped. */
  public List<Call> equalities() {
    List<Call> equalities = new ArrayList<>();
    for (Expr part : Calls.conjuncts(condition)) {
      if (part instanceof Call equal && equal.is(Builtin.EQUAL)) {
        equalities.add(equal);
        equalities.add(equal.withChildren(List.of(equal.arg(1), equal.arg(0))));
      }
    }
    return equalities;
  }

  /**
   * Returns the columns of its own that its condition reads. They identify a row that it matches.
   */
  public List<Expr> key() {
    return condition.find(SourceColumn.class).stream()
        .filter(this::owns)
        .map(Expr.class::cast)
        .toList();
  }

  /** Returns the condition that, as a left join, it has found a row. */
  public Expr matched() {
    return equalities().stream()
        .map(equal -> equal.arg(0))
        .map(key -> key instanceof Call cast && cast.is(Builtin.CAST) ? cast.arg(0) : key)
        .filter(this::owns)
        .findFirst()
        .map(Calls::isNotNull)
        .orElseGet(
            () ->
                Calls.and(condition, Calls.or(columns().stream().map(Calls::isNotNull).toList())));
  }

  public boolean owns(Expr value) {
    return value instanceof SourceColumn column && column.path().equals(path);
  }

  public List<Expr> columns() {
    return source.columns().stream()
        .<Expr>map(column -> new SourceColumn(path, column.name(), column.type()))
        .toList();
  }

  private Set<List<String>> othersRead() {
    return condition.find(SourceColumn.class).stream()
        .map(SourceColumn::path)
        .filter(other -> !other.equals(path))
        .collect(Collectors.toSet());
  }

  /** Adds the path of the join that it is declared under, and those that its condition reads. */
  void addPrerequisitesTo(Set<List<String>> paths) {
    paths.add(path.subList(0, path.size() - 1));
    addPaths(condition, paths);
  }

  /** Adds the paths of the tables that an expression reads. */
  static void addPaths(Expr expr, Set<List<String>> paths) {
    if (expr instanceof SourceColumn column) {
      paths.add(column.path());
    }
    for (Expr child : expr.children()) {
      addPaths(child, paths);
    }
  }
}

package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.view.DimensionDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.syntax.Wildcard;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.WindowColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Compiles what has a value for each source row: dimensions, wildcards and the view's filter. */
final class DimensionCompiler {
  private final String view;
  private final ViewScope names;
  private final JoinTree tree;
  private final BranchRules branches;
  private final FaultCollector faults;
  private final Map<SourceColumn, Window> windows = new LinkedHashMap<>();

  DimensionCompiler(
      String view, ViewScope names, JoinTree tree, BranchRules branches, FaultCollector faults) {
    this.view = view;
    this.names = names;
    this.tree = tree;
    this.branches = branches;
    this.faults = faults;
  }

  /** Returns the window functions met so far, by the columns that stand for them. */
  Map<SourceColumn, Window> windows() {
    return windows;
  }

  void add(DimensionDefinition definition) {
    Snippet at = Objects.requireNonNullElse(definition.name(), definition.expr());
    faults
        .attempt(definition.expr(), () -> compile(definition))
        .ifPresentOrElse(
            dimensions -> dimensions.forEach(dimension -> names.add(dimension, at)),
            () -> names.addBroken(definition.name()));
  }

  /** Compiles the view's filter. It applies before dimensions, so a column's name wins. */
  List<Expr> filter(Snippet filter) {
    Function<List<String>, Expr> columns =
        name ->
            tree.table(List.of())
                .find(String.join(".", name))
                .map(Dimension::expr)
                .orElseGet(() -> names.rowValue(name));
    return faults
        .attempt(
            filter,
            () -> Calls.conjuncts(branches.ofSourceRow(names.parse(filter).condition(columns))))
        .orElse(List.of());
  }

  /** Compiles the row filter, in which a dimension's name wins, as it does in a query. */
  List<Expr> rowFilter(Snippet filter) {
    return faults.attempt(filter, () -> compileRowFilter(filter)).orElse(List.of());
  }

  private List<Expr> compileRowFilter(Snippet filter) {
    Expr condition = branches.ofSourceRow(names.parse(filter).condition(names::rowValue));
    if (branches.dataset().source() instanceof CombinedSource combined) {
      combined
          .parts()
          .forEach(part -> checkRowFilter(CombinedSource.bind(condition, part), part.dataset()));
    } else {
      checkRowFilter(condition, branches.dataset());
    }
    return Calls.conjuncts(condition);
  }

  private static void checkRowFilter(Expr condition, Dataset rows) {
    if (WindowColumn.isIn(condition)) {
      throw invalidDefinition(
          "The row filter applies before window functions, so it cannot read a dimension that holds one");
    }
    if (rows.dependsOnParameter(condition)) {
      throw invalidDefinition(
          "The row filter cannot depend on a parameter, since whoever asks chooses its value");
    }
    if (condition.isRandom()) {
      throw invalidDefinition("The row filter must be deterministic");
    }
  }

  private List<Dimension> compile(DimensionDefinition definition) {
    tree.roles.reset();
    Snippet given = definition.name();
    Optional<Wildcard> wildcard = Wildcard.parse(definition.expr().text());
    if (wildcard.isPresent()) {
      if (given != null) {
        throw invalidDefinition("A wildcard stands for several dimensions, so it takes no name");
      }
      return expand(wildcard.get()).stream()
          .map(each -> each.requiring(each.requiredRoles().unlessStated(definition.roles())))
          .toList();
    }
    DefinitionExpression expression = names.parse(definition.expr());
    Optional<String> name =
        Optional.ofNullable(given).map(Snippet::text).or(expression::columnName);
    if (name.isEmpty()) {
      throw invalidDefinition("A dimension that is not just a column needs a name");
    }
    Expr value = branches.ofSourceRow(expression.rowValue(names::rowValue));
    return List.of(
        new Dimension(
            name.get(),
            value.replace(part -> part instanceof Window window ? column(window) : null),
            definition.description(),
            tree.roles.required().unlessStated(definition.roles())));
  }

  private List<Dimension> expand(Wildcard wildcard) {
    TableScope table =
        tree.table(wildcard.table().isEmpty() ? List.of() : tree.path(wildcard.table()));
    for (String excluded : wildcard.except()) {
      if (table.find(excluded).isEmpty()) {
        throw table.unknown(excluded, List.of());
      }
    }
    List<Dimension> columns =
        table.all().stream()
            .filter(column -> wildcard.except().stream().noneMatch(column.name()::equalsIgnoreCase))
            .toList();
    columns.forEach(column -> branches.ofSourceRow(column.expr()));
    return columns;
  }

  private SourceColumn column(Window window) {
    if (branches.dataset().source() instanceof CombinedSource) {
      throw invalidDefinition(
          "A view that combines others has no rows of its own for a window function");
    }
    SourceColumn column = WindowColumn.columnFor(view, window);
    windows.put(column, window);
    return column;
  }
}

package dev.quern.rewriter.compile;

import dev.quern.model.view.JoinDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.WindowColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Compiles a view's joins into a flat list, each after the ones that it may refer to. */
final class JoinCompiler {
  private final List<String> prefix;
  private final JoinTree tree;
  private final SourceResolver sources;
  private final FaultCollector faults;
  private final List<Join> joins;

  /** {@code inherited} are the base view's joins, whose names this view may use again. */
  JoinCompiler(
      String view,
      List<Join> inherited,
      JoinTree tree,
      SourceResolver sources,
      FaultCollector faults) {
    this.prefix = inherited.isEmpty() ? List.of() : List.of(view + ":");
    this.tree = tree;
    this.sources = sources;
    this.faults = faults;
    this.joins = new ArrayList<>(inherited);
  }

  List<Join> compile(List<JoinDefinition> definitions) {
    definitions.forEach(definition -> add(List.of(), definition));
    return List.copyOf(joins);
  }

  private void add(List<String> parent, JoinDefinition definition) {
    String name = definition.name().text().toLowerCase(Locale.ROOT);
    List<String> path = MoreLists.concat(parent, List.of(name));
    List<String> unique = MoreLists.concat(prefix, path);
    Optional<ViewSource> source =
        faults.attempt(
            definition.source(), () -> sources.resolve(definition.source().text(), List.of()));
    tree.add(path, source.map(found -> TableScope.of(found, unique)));
    tree.roles.reset();
    Optional<Expr> condition = source.flatMap(found -> condition(path, definition));
    // Columns that are looked up by a restricted key would reveal that key.
    tree.add(
        path, source.map(found -> TableScope.of(found, unique).needing(tree.roles.required())));
    if (source.isPresent() && condition.isPresent()) {
      joins.add(new Join(unique, source.get(), condition.get(), kind(definition)));
      Snippet at = Objects.requireNonNullElse(definition.on(), definition.name());
      if (condition.get().find(SourceColumn.class).stream()
          .noneMatch(column -> column.path().equals(unique))) {
        faults.add(at, "The condition of join '" + name + "' reads none of its columns");
      } else if (WindowColumn.isIn(condition.get())) {
        faults.add(at, "A join cannot be made on a dimension that holds a window function");
      }
    }
    definition.joins().forEach(nested -> add(path, nested));
  }

  private static Join.Kind kind(JoinDefinition definition) {
    if (definition.cardinality() == JoinDefinition.Cardinality.ONE_TO_MANY) {
      return Join.Kind.ONE_TO_MANY;
    }
    return definition.reliesOnOneMatch() ? Join.Kind.RELIED_ON_TO_ONE : Join.Kind.MANY_TO_ONE;
  }

  private Optional<Expr> condition(List<String> path, JoinDefinition definition) {
    Snippet on = definition.on();
    if (on != null) {
      return faults.attempt(
          on,
          () ->
              new DefinitionExpression(on.text(), tree::hasColumn, sources.environment())
                  .condition(names -> column(path, names)));
    }
    List<String> parent = path.subList(0, path.size() - 1);
    List<Expr> equalities = new ArrayList<>();
    for (Snippet column : definition.using()) {
      String name = column.text().replace("`", "");
      Supplier<List<Expr>> sides =
          () -> List.of(tree.column(parent, name), tree.column(path, name));
      faults
          .attempt(column, () -> ScalarFunctions.call("=", sides.get(), sources.environment()))
          .ifPresent(equalities::add);
    }
    return equalities.size() < definition.using().size()
        ? Optional.empty()
        : Optional.of(Calls.and(equalities));
  }

  /** Resolves a name in a join's condition, searching that join first and then its ancestors. */
  private Expr column(List<String> path, List<String> names) {
    String name = names.get(names.size() - 1);
    for (int depth = path.size(); depth >= 0; depth--) {
      List<String> above = List.copyOf(path.subList(0, depth));
      boolean isThere =
          names.size() == 1
              ? tree.table(above).find(name).isPresent()
              : names.size() == 2
                  && depth > 0
                  && names.get(0).equalsIgnoreCase(above.get(depth - 1));
      if (isThere) {
        return tree.column(above, name);
      }
    }
    return names.size() == 1
        ? tree.column(path, name)
        : tree.qualified(names, sources.environment());
  }
}

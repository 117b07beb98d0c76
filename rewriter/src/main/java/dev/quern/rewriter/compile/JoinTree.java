package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.function.NestedFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The source and the joins declared so far, by path, for resolving the names of columns. */
final class JoinTree {
  static final String SOURCE = "source";

  /** The value is empty for a join whose table could not be found. */
  private final Map<List<String>, Optional<TableScope>> tables = new LinkedHashMap<>();

  final RolesTracker roles = new RolesTracker();

  JoinTree(TableScope source) {
    tables.put(List.of(), Optional.of(source));
  }

  void add(List<String> path, Optional<TableScope> columns) {
    tables.put(path, columns);
  }

  boolean hasColumn(String name) {
    return !tablesWith(name).isEmpty();
  }

  /** Returns whether a join's table is missing, so that any name might be one of its columns. */
  boolean hasUnknownTable() {
    return tables.containsValue(Optional.empty());
  }

  TableScope table(List<String> path) {
    return requireNonNull(tables.get(path)).orElseThrow(FaultCollector.AlreadyReported::new);
  }

  Expr column(List<String> path, String name) {
    return roles.track(
        table(path).find(name).orElseThrow(() -> table(path).unknown(name, List.of())));
  }

  /**
   * Resolves a dotted name: a column qualified by its join or by {@code source}, or a field of a
   * column. As in Spark, a join's name wins over a struct's.
   */
  Expr qualified(List<String> names, SqlEnvironment environment) {
    int last = names.size() - 1;
    for (int column = last; column > 0; column--) {
      String name = names.get(column);
      List<String> written = names.subList(0, column);
      if (paths(written).stream().anyMatch(path -> table(path).find(name).isPresent())) {
        return NestedFunctions.fields(
            column(path(written), name), names.subList(column + 1, last + 1), environment);
      }
    }
    if (tablesWith(names.get(0)).stream().anyMatch(path -> isNestedColumn(path, names.get(0)))) {
      return NestedFunctions.fields(
          unqualified(names.get(0)).orElseThrow(), names.subList(1, last + 1), environment);
    }
    return column(path(names.subList(0, last)), names.get(last));
  }

  boolean isJoin(String name) {
    return !paths(List.of(name)).isEmpty();
  }

  private boolean isNestedColumn(List<String> path, String name) {
    return table(path)
        .find(name)
        .filter(column -> column.expr().type().nesting() != null)
        .isPresent();
  }

  /** Resolves a name in the source, or else in the only join that has such a column. */
  Optional<Expr> unqualified(String name) {
    List<List<String>> tablesWith = tablesWith(name);
    if (tablesWith.size() > 1 && !tablesWith.get(0).isEmpty()) {
      throw ambiguous(name, tablesWith.stream().map(path -> name(path) + "." + name));
    }
    return tablesWith.stream().findFirst().map(path -> column(path, name));
  }

  List<String> path(List<String> names) {
    List<List<String>> matches = paths(names);
    String name = String.join(".", names);
    if (matches.isEmpty()) {
      List<String> known = tables.keySet().stream().map(JoinTree::name).toList();
      throw invalidDefinition("Unknown join '" + name + "'" + Suggestions.didYouMean(name, known));
    }
    if (matches.size() > 1) {
      throw ambiguous(name, matches.stream().map(JoinTree::name));
    }
    return matches.get(0);
  }

  /** Returns the join with this exact path, or else all those whose path ends with it. */
  private List<List<String>> paths(List<String> names) {
    List<String> written = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    List<String> path =
        written.get(0).equals(SOURCE) ? written.subList(1, written.size()) : written;
    if (tables.containsKey(path)) {
      return List.of(List.copyOf(path));
    }
    return tables.keySet().stream()
        .filter(other -> other.size() > path.size())
        .filter(other -> other.subList(other.size() - path.size(), other.size()).equals(path))
        .toList();
  }

  private List<List<String>> tablesWith(String column) {
    return tables.entrySet().stream()
        .filter(table -> table.getValue().flatMap(columns -> columns.find(column)).isPresent())
        .map(Map.Entry::getKey)
        .toList();
  }

  private static QuernException ambiguous(String name, Stream<String> meanings) {
    return invalidDefinition(
        "'" + name + "' could be " + meanings.collect(joining(" or ")) + "; write which");
  }

  private static String name(List<String> path) {
    return path.isEmpty() ? SOURCE : String.join(".", path);
  }
}

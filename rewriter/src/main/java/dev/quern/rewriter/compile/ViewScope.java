package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.function.NestedFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves names against the dimensions and measures that have been compiled so far. */
final class ViewScope implements DefinitionExpression.Names {
  private final JoinTree tree;
  private final SqlEnvironment environment;
  private final FaultCollector faults;
  private final Map<String, Measure> inherited = new LinkedHashMap<>();
  private final Map<String, Dimension> dimensions = new LinkedHashMap<>();
  private final Map<String, Measure> measures = new LinkedHashMap<>();
  private final Set<String> broken = new HashSet<>();
  private boolean hasBrokenWildcard;

  /** {@code inherited} are the measures of the view that this one is built on. */
  ViewScope(
      JoinTree tree, List<Measure> inherited, SqlEnvironment environment, FaultCollector faults) {
    this.tree = tree;
    this.environment = environment;
    this.faults = faults;
    inherited.forEach(measure -> this.inherited.put(key(measure.name()), measure));
  }

  List<Dimension> dimensions() {
    return List.copyOf(dimensions.values());
  }

  List<Measure> measures() {
    return List.copyOf(measures.values());
  }

  RolesTracker roles() {
    return tree.roles;
  }

  List<Measure> inherited() {
    return List.copyOf(inherited.values());
  }

  void add(Dimension dimension, Snippet at) {
    if (isNew(dimension.name(), at)) {
      dimensions.put(key(dimension.name()), dimension);
    }
  }

  void add(Measure measure, Snippet at) {
    if (isNew(measure.name(), at)) {
      measures.put(key(measure.name()), measure);
    }
  }

  /** Marks a column as faulty, so that its uses are not blamed too. Null means a wildcard. */
  void addBroken(@Nullable Snippet name) {
    if (name == null) {
      hasBrokenWildcard = true;
    } else {
      broken.add(key(name.text()));
    }
  }

  DefinitionExpression parse(Snippet snippet) {
    return new DefinitionExpression(
        snippet.text(),
        name -> (isTaken(name) || tree.hasColumn(name)) && !showsParameter(name),
        environment);
  }

  /**
   * Returns whether a dimension is just the parameter of its name, so that the name has one
   * meaning.
   */
  private boolean showsParameter(String name) {
    Expr parameter = environment.parameters().get(key(name));
    return parameter != null
        && Optional.ofNullable(dimensions.get(key(name)))
            .or(() -> tree.table(List.of()).find(name))
            .filter(dimension -> dimension.expr().equals(parameter))
            .isPresent();
  }

  /** Returns an earlier measure that has just this formula. */
  Optional<Measure> measureWith(Expr formula) {
    return Stream.concat(measures.values().stream(), inherited.values().stream())
        .filter(other -> other.formula().equals(formula))
        .findFirst();
  }

  /** Resolves a name that stands for a value of each row, as it does inside an aggregate. */
  @Override
  public Expr rowValue(List<String> names) {
    String name = names.get(0);
    Dimension dimension = dimensions.get(key(name));
    if (names.size() > 1) {
      return dimension == null || dimension.expr().type().nesting() == null || tree.isJoin(name)
          ? tree.qualified(names, environment)
          : NestedFunctions.fields(
              tree.roles.track(dimension), names.subList(1, names.size()), environment);
    }
    if (dimension != null) {
      return tree.roles.track(dimension);
    }
    return tree.unqualified(name).orElseThrow(() -> unknownColumn(name));
  }

  private RuntimeException unknownColumn(String name) {
    if (measures.containsKey(key(name)) || inherited.containsKey(key(name))) {
      return invalidDefinition(
          "'%1$s' is a measure, which cannot be aggregated again; write MEASURE(%1$s)"
              .formatted(name));
    }
    TableScope source = tree.table(List.of());
    List<String> known = source.all().stream().map(Dimension::name).toList();
    return tree.hasUnknownTable() && Suggestions.closest(name, known).isEmpty()
        ? new FaultCollector.AlreadyReported()
        : unlessBroken(name, source.unknown(name, dimensions.keySet()));
  }

  /** Resolves a name in a measure, outside any aggregate. */
  @Override
  public Expr measure(List<String> names) {
    String name = String.join(".", names);
    boolean ofSource = names.size() == 2 && names.get(0).equalsIgnoreCase(JoinTree.SOURCE);
    Measure measure =
        measures.getOrDefault(key(name), inherited.get(key(ofSource ? names.get(1) : name)));
    if (measure != null) {
      return tree.roles.track(measure);
    }
    if (names.size() > 1 || dimensions.containsKey(key(name)) || tree.hasColumn(name)) {
      String message =
          "'%1$s' is not a measure, so it must be inside an aggregate such as SUM(%1$s)";
      throw unlessBroken(name, invalidDefinition(message.formatted(name)));
    }
    Set<String> known = new HashSet<>(measures.keySet());
    known.addAll(inherited.keySet());
    throw unknown(name, "measure", known);
  }

  /** Finds measures, and records a fault for each name that is unknown. */
  List<Measure> measuresNamed(List<Snippet> names) {
    return named(names, measures, "measure");
  }

  List<Dimension> dimensionsNamed(List<Snippet> names) {
    return named(names, dimensions, "dimension");
  }

  private <T> List<T> named(List<Snippet> names, Map<String, T> columns, String kind) {
    List<T> found = new ArrayList<>();
    for (Snippet written : names) {
      String text = written.text().strip();
      boolean isQuoted = text.length() > 1 && text.startsWith("`") && text.endsWith("`");
      String name = isQuoted ? text.substring(1, text.length() - 1) : text;
      Optional<T> column = Optional.ofNullable(columns.get(key(name)));
      faults
          .attempt(written, () -> column.orElseThrow(() -> unknown(name, kind, columns.keySet())))
          .ifPresent(found::add);
    }
    return found;
  }

  private RuntimeException unknown(String name, String kind, Set<String> known) {
    if (hasBrokenWildcard && Suggestions.closest(name, known).isEmpty()) {
      return new FaultCollector.AlreadyReported();
    }
    String message = "No " + kind + " named '" + name + "' is defined before this";
    return unlessBroken(name, invalidDefinition(message + Suggestions.didYouMean(name, known)));
  }

  private RuntimeException unlessBroken(String name, QuernException error) {
    return broken.contains(key(name)) ? new FaultCollector.AlreadyReported() : error;
  }

  private boolean isTaken(String name) {
    return dimensions.containsKey(key(name)) || measures.containsKey(key(name));
  }

  private boolean isNew(String name, Snippet at) {
    if (isTaken(name)) {
      faults.add(
          at,
          "The view already has a column named '"
              + name
              + "'; rename one, or leave it out of a wildcard with EXCEPT");
    }
    return !isTaken(name);
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}

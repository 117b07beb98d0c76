package dev.quern.migration.conversion;

import static dev.quern.model.yaml.YamlQuoting.scalar;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.migration.imports.Term;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.sql.Language;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The joins of all queries on one fact table. Equal joins are merged, whatever their aliases. */
final class JoinTree {
  private static final List<String> SELF = List.of("#");

  /** A join, whose condition uses the paths of the view. */
  private record Node(List<String> path, ViewSource.Table source, List<Term> on) {}

  private record Identity(List<String> parent, TableName table, Set<Expr> on) {}

  private final Map<Identity, Node> nodes = new LinkedHashMap<>();
  private final Set<String> taken = new HashSet<>(Set.of("source", "engine"));
  private final ViewSource.Table fact;
  private final Set<String> repeated;

  private JoinTree(ViewSource.Table fact, Set<String> repeated) {
    this.fact = fact;
    this.repeated = repeated;
  }

  /** Returns an empty tree that knows which tables the queries will join in more than one role. */
  static JoinTree plannedFor(List<StarQuery> stars) {
    JoinTree trial = new JoinTree(stars.get(0).fact().source(), Set.of());
    stars.forEach(trial::add);
    Set<String> seen = new HashSet<>(Set.of(DraftNames.of(trial.fact.table())));
    return new JoinTree(
        trial.fact,
        trial.nodes.keySet().stream()
            .map(it -> DraftNames.of(it.table))
            .filter(table -> !seen.add(table))
            .collect(toSet()));
  }

  /** Adds the query's joins, and returns a map from the query's paths to the view's. */
  UnaryOperator<List<String>> add(StarQuery star) {
    Map<List<String>, List<String>> paths = new HashMap<>(Map.of(star.fact().path(), List.of()));
    UnaryOperator<List<String>> inView = path -> paths.getOrDefault(path, SELF);
    for (StarQuery.Link link : star.links()) {
      List<String> parent = inView.apply(link.parent());
      List<Term> on = link.on().stream().map(it -> it.moved(inView)).toList();
      ViewSource.Table source = link.table().source();
      var identity = new Identity(parent, source.table(), Set.copyOf(Term.values(on)));
      Node node = nodes.computeIfAbsent(identity, unseen -> node(source, parent, on));
      paths.put(link.table().path(), node.path);
    }
    return inView;
  }

  private Node node(ViewSource.Table source, List<String> parent, List<Term> on) {
    var path = Stream.concat(parent.stream(), Stream.of(name(source, parent, on.get(0)))).toList();
    UnaryOperator<List<String>> named = other -> other.equals(SELF) ? path : other;
    return new Node(path, source, on.stream().map(it -> it.moved(named)).toList());
  }

  /** Names a join after its table or, if that has several roles, after its key or its parent. */
  private String name(ViewSource.Table source, List<String> parent, Term key) {
    String table = DraftNames.of(source.table());
    String role =
        stem(key.operand(0).value().find(SourceColumn.class).iterator().next())
            .replaceFirst("(?<=.)_?(id|key|sk|code)$", "");
    if (!repeated.contains(table)) {
      return DraftNames.firstFree(List.of(table), taken::add);
    }
    // The region of customer_nation is customer_region.
    String wanted =
        parent.isEmpty()
            ? role
            : parent.get(parent.size() - 1).replaceFirst("_[^_]+$", "") + "_" + table;
    return DraftNames.firstFree(List.of(wanted, role), taken::add);
  }

  /**
   * Returns a column's name without a prefix that all its table's columns have, such as {@code l_}.
   */
  String stem(SourceColumn column) {
    ViewSource.Table table =
        nodes.values().stream()
            .filter(it -> it.path.equals(column.path()))
            .map(Node::source)
            .findFirst()
            .orElse(fact);
    String prefix = column.name().substring(0, column.name().indexOf('_') + 1);
    boolean isShared = table.columns().stream().allMatch(other -> other.name().startsWith(prefix));
    return DraftNames.plain(isShared ? column.name().substring(prefix.length()) : column.name());
  }

  String yaml() {
    return yaml(List.of());
  }

  private String yaml(List<String> parent) {
    String indent = "    ".repeat(parent.size());
    TermWriter writer = new TermWriter(Language.DEFINITION, JoinTree::inCondition);
    StringBuilder text = new StringBuilder();
    nodes.forEach(
        (identity, node) -> {
          if (identity.parent.equals(parent)) {
            String source = DefinitionNames.written(node.source.table());
            String on = node.on.stream().map(writer::conjunct).collect(joining(" AND "));
            text.append(indent + "  - name: " + scalar(node.path.get(parent.size())) + "\n")
                .append(indent + "    source: " + scalar(source) + "\n")
                .append(indent + "    on: " + scalar(on) + "\n")
                .append(yaml(node.path));
          }
        });
    return text.isEmpty() ? "" : indent + "joins:\n" + text;
  }

  private static @Nullable String inCondition(Term term) {
    if (!(term.value() instanceof SourceColumn column)) {
      return null;
    }
    List<String> path = column.path();
    return (path.isEmpty() ? "source" : DefinitionNames.written(path.get(path.size() - 1)))
        + "."
        + DefinitionNames.written(column.name());
  }
}

package dev.quern.migration.conversion;

import static dev.quern.migration.imports.AggregateQuery.refusal;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.migration.conversion.StarQuery.Link;
import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.AggregateQuery.Table;
import dev.quern.migration.imports.Term;
import dev.quern.migration.imports.TermBuilder;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.sql.Language;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a query's fact table: the one from which the data shows every join to be many-to-one. */
final class StarFinder {
  private final AggregateQuery query;
  private final JoinProbes probes;
  private final TermBuilder terms;
  private final List<Term> conditions;
  private final Set<List<String>> reached = new LinkedHashSet<>();
  private final List<Link> links = new ArrayList<>();
  private final Map<Table, String> obstacles = new HashMap<>();

  private StarFinder(AggregateQuery query, JoinProbes probes, TermBuilder terms) {
    this.query = query;
    this.probes = probes;
    this.terms = terms;
    this.conditions = new ArrayList<>(query.conditions());
    query.conditions().forEach(condition -> conditions.addAll(joinsInEveryBranch(condition)));
  }

  static StarQuery find(AggregateQuery query, JoinProbes probes, TermBuilder terms) {
    Set<Aggregate> aggregates = Expr.findIn(Term.values(query.outputTerms()), Aggregate.class);
    Set<List<String>> measured =
        Expr.findIn(aggregates, SourceColumn.class).stream()
            .map(SourceColumn::path)
            .collect(toSet());
    List<Table> facts =
        query.tables().stream()
            .filter(table -> !table.isLeftJoined())
            .sorted(Comparator.comparing(table -> !measured.contains(table.path())))
            .toList();
    List<String> reasons = new ArrayList<>();
    List<StarQuery> stars = new ArrayList<>();
    for (Table fact : facts) {
      StarFinder finder = new StarFinder(query, probes, terms);
      List<Table> left = finder.reachFrom(fact);
      if (left.isEmpty()) {
        StarQuery star = new StarQuery(query.where(finder.conditions), fact, finder.links);
        // A key that is unique only among the filtered rows may well be so by chance.
        if (star.links().stream()
            .allMatch(link -> link.table().isLeftJoined() || link.further().isEmpty())) {
          return star;
        }
        stars.add(star);
        continue;
      }
      reasons.add(
          left.stream()
              .map(finder.obstacles::get)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse("no equality joins " + left.get(0).source() + " to the other tables"));
    }
    if (!stars.isEmpty()) {
      return stars.get(0);
    }
    throw refusal(
        "Its joins are not many-to-one from any table: "
            + reasons.stream().distinct().collect(joining("; ")));
  }

  /** Returns the joins that each branch of an OR repeats, as in TPC-H Q19. */
  private static List<Term> joinsInEveryBranch(Term condition) {
    if (!condition.is("OR")) {
      return List.of();
    }
    return condition.operand(0).conjuncts().stream()
        .filter(part -> part.is("=") && part.paths().size() > 1)
        .filter(
            part ->
                condition.operands().stream()
                    .allMatch(branch -> Term.values(branch.conjuncts()).contains(part.value())))
        .toList();
  }

  /** Joins all that it can to the fact table, and returns the tables that are left. */
  private List<Table> reachFrom(Table fact) {
    List<Table> left = new ArrayList<>(query.tables());
    left.remove(fact);
    reached.add(fact.path());
    for (int i = 0; i < left.size(); i++) {
      Optional<Link> link = candidates(left.get(i)).stream().filter(this::matchesOnce).findFirst();
      if (link.isPresent()) {
        Set<Expr> used = Set.copyOf(Term.values(link.get().on()));
        Table table = left.remove(i);
        if (!table.isLeftJoined()) {
          conditions.removeIf(it -> used.contains(asKey(it, table).orElse(it).value()));
        }
        links.add(link.get());
        reached.add(table.path());
        i = -1;
      }
    }
    return left;
  }

  /**
   * Returns the ways to join a table, simplest first. A condition that a way does not use, such as
   * one that closes a cycle, stays a filter.
   */
  private List<Link> candidates(Table table) {
    List<Term> keys = new ArrayList<>();
    List<Term> others = new ArrayList<>();
    for (Term condition : table.isLeftJoined() ? table.leftJoinOn() : conditions) {
      asKey(condition, table).ifPresentOrElse(keys::add, () -> others.add(condition));
    }
    List<Link> ways = new ArrayList<>();
    if (keys.isEmpty()) {
      return ways;
    }
    Set<List<String>> parents = new HashSet<>();
    keys.forEach(key -> parents.addAll(key.operand(0).paths()));
    List<String> last =
        reached.stream().filter(parents::contains).reduce((earlier, later) -> later).orElseThrow();
    if (table.isLeftJoined()) {
      boolean isReady =
          others.stream()
              .flatMap(it -> it.paths().stream())
              .allMatch(path -> path.equals(table.path()) || reached.contains(path));
      return isReady ? List.of(new Link(table, last, keys, others)) : ways;
    }
    for (List<String> parent : reached) {
      List<Term> own =
          keys.stream().filter(key -> key.operand(0).paths().equals(Set.of(parent))).toList();
      if (!own.isEmpty()) {
        ways.add(new Link(table, parent, own, List.of()));
      }
    }
    ways.add(new Link(table, last, keys, List.of()));
    ways.add(new Link(table, last, keys, about(table, others)));
    return ways;
  }

  private Optional<Term> asKey(Term condition, Table table) {
    for (int side = 0; condition.is("=") && side < 2; side++) {
      Term own = condition.operand(side);
      Term other = condition.operand(1 - side);
      if (own.paths().equals(Set.of(table.path()))
          && !other.paths().isEmpty()
          && reached.containsAll(other.paths())) {
        return Optional.of(terms.call("=", other, own));
      }
    }
    return Optional.empty();
  }

  private boolean matchesOnce(Link link) {
    List<Term> keys = link.keys().stream().map(key -> key.operand(1)).toList();
    List<@Nullable Object> repeated =
        probes.repeated(link.table().source(), keys, about(link.table(), link.further()));
    if (!repeated.isEmpty()) {
      TermWriter writer =
          new TermWriter(
              Language.DEFINITION,
              term -> term.value() instanceof SourceColumn column ? column.name() : null);
      String key =
          IntStream.range(0, keys.size())
              .mapToObj(i -> writer.write(keys.get(i)) + " = " + repeated.get(i))
              .collect(joining(", "));
      obstacles.put(link.table(), link.table().source() + " has several rows with " + key);
    }
    return repeated.isEmpty();
  }

  private static List<Term> about(Table table, List<Term> conditions) {
    return conditions.stream()
        .filter(it -> it.paths().equals(Set.of(table.path())) && it.value().isStable())
        .toList();
  }
}

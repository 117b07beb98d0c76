package dev.quern.migration.conversion;

import static dev.quern.migration.imports.AggregateQuery.refusal;
import static dev.quern.model.yaml.YamlQuoting.scalar;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.migration.conversion.DraftedView.Replacement;
import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.Term;
import dev.quern.migration.imports.TermBuilder;
import dev.quern.model.error.Fault;
import dev.quern.model.table.Catalog;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.yaml.ViewReader;
import dev.quern.model.yaml.YamlQuoting;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.compile.Compilation;
import dev.quern.rewriter.compile.ViewCompiler;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.measure.DeclaredRollups;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.routing.Router;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.Views;
import dev.quern.sql.SqlLimits;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.NativeSql.Trait;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Merges the queries on one fact table into a view, and proves that it computes what they do. */
final class ViewDrafter {
  private record Part(
      AggregateTable table,
      AggregateQuery query,
      List<Term> matchTests,
      ReplacementWriter writer) {}

  private final String name;
  private final ZoneId zone;
  private final NativeSql nativeSql;
  private final List<Part> parts = new ArrayList<>();
  private final String yaml;
  private final MetricView view;

  /**
   * Fails unless each table's replacement plans to the old query's expressions and is served by its
   * rollup.
   */
  ViewDrafter(
      String name,
      List<AggregateTable> tables,
      Catalog catalog,
      NativeSql nativeSql,
      ViewDefaults defaults) {
    this.name = name;
    this.zone = defaults.timezone();
    this.nativeSql = nativeSql;
    TermBuilder terms = new TermBuilder(catalog, zone);
    ViewSource.Table fact = tables.get(0).star().fact().source();
    JoinTree joins = JoinTree.plannedFor(tables.stream().map(AggregateTable::star).toList());
    DraftColumns columns = new DraftColumns(new TermNamer(joins));
    for (AggregateTable table : tables) {
      UnaryOperator<List<String>> paths = joins.add(table.star());
      AggregateQuery query = table.star().query().moved(paths);
      List<Term> tests =
          table.star().matchTests(terms).stream().map(test -> test.moved(paths)).toList();
      var conditions = Stream.concat(query.conditions().stream(), tests.stream()).toList();
      var writer = new ReplacementWriter(table.name(), query, columns);
      parts.add(new Part(table, query.where(conditions), tests, writer));
    }
    // Names are generated only now, when every old column has claimed its own.
    parts.forEach(part -> part.writer.write(name, FilterMapping.of(part.query, terms)));
    String joinList = joins.yaml();
    this.yaml =
        "# Drafted from the queries that the rollups below replace.\nversion: 1.1\n"
            + "source: "
            + scalar(DefinitionNames.written(fact.table()))
            + "\n"
            + (joinList.isEmpty()
                ? ""
                : "\n# Each matched at most one row when this was drafted. All are left joins.\n"
                    + joinList)
            + columns.yaml()
            + "\nmaterialization:\n  materialized_views:\n"
            + parts.stream().map(ViewDrafter::declaration).collect(joining());
    this.view = compile(catalog, defaults);
    parts.forEach(this::prove);
  }

  /**
   * Returns the draft, with notes on inner joins that drop rows and on text that may sort
   * differently.
   */
  DraftedView draft(JoinProbes probes) {
    Stream<Term> tests = parts.stream().flatMap(part -> part.matchTests.stream());
    Map<Expr, Long> unmatched = probes.failing(view, tests.map(Term::value).distinct().toList());
    List<Replacement> replacements = new ArrayList<>();
    for (Part part : parts) {
      List<String> notes = new ArrayList<>();
      if (nativeSql.has(Trait.TEXT_SORTS_BY_COLLATION)
          && CollationCheck.mattersTo(part.table.star().query())) {
        notes.add(CollationCheck.NOTE);
      }
      for (Term test : part.matchTests) {
        long rows = unmatched.getOrDefault(test.value(), 0L);
        if (rows > 0) {
          notes.add(
              "Rows without a match in join '%s': %d. The view keeps them; this query drops them, as the inner join did."
                  .formatted(String.join(".", test.paths().iterator().next()), rows));
        }
      }
      AggregateTable old = part.table;
      replacements.add(
          new Replacement(old.name(), old.target(), old.location(), part.writer.sql(), notes));
    }
    return new DraftedView(name, yaml, replacements);
  }

  private static String declaration(Part part) {
    return "    - name: "
        + scalar(part.table.name())
        + "\n      type: aggregated\n"
        + names("dimensions", part.writer.dimensions())
        + names("measures", part.writer.measures());
  }

  private static String names(String key, Set<String> names) {
    return names.isEmpty() ? "" : "      " + key + ": " + YamlQuoting.list(names) + "\n";
  }

  private MetricView compile(Catalog catalog, ViewDefaults defaults) {
    ViewReader.Result read = ViewReader.read(name, name + ".yaml", yaml);
    Compilation compiled =
        new ViewCompiler(catalog, defaults).compile(read.definition().stream().toList(), Set.of());
    Optional<Fault> fault =
        Stream.concat(read.faults().stream(), compiled.faults().stream()).findFirst();
    if (fault.isPresent()) {
      throw refusal("A view cannot express it: " + fault.get().message());
    }
    return compiled.views().get(0);
  }

  private void prove(Part part) {
    // Any moment will do, as long as both sides read the same clock.
    Instant now = Instant.EPOCH;
    Function<Stream<Expr>, Set<Expr>> atNow =
        exprs -> exprs.map(expr -> Calls.at(now, expr)).collect(toSet());
    MetricQuery planned =
        new Planner(SqlLimits.DEFAULT)
            .plan(part.writer.sql(), List.of(), Views.of(List.of(view)), now, zone)
            .metricQueries()
            .get(0);
    Stream<Term> plainOutputs =
        part.query.outputTerms().stream().filter(it -> !it.aggregates() && !it.isConstant());
    Stream<Term> keys = Stream.concat(part.query.groups().stream(), plainOutputs);
    Stream<Expr> conditions =
        part.query.conditions().stream().flatMap(it -> Calls.conjuncts(it.value()).stream());
    boolean isSame =
        planned.groups().containsAll(atNow.apply(keys.map(Term::value).map(Casts::toColumn)))
            && Set.copyOf(planned.formulas()).equals(atNow.apply(part.writer.formulas().stream()))
            && Set.copyOf(planned.conditions()).equals(atNow.apply(conditions));
    if (!isSame) {
      throw refusal("The drafted view could not be shown to compute the same");
    }
    if (!Router.serves(requireNonNull(DeclaredRollups.of(view).get(part.table.name())), planned)) {
      throw refusal("No rollup at its grain could answer it");
    }
  }
}

package dev.quern.migration.conversion;

import static dev.quern.migration.imports.AggregateQuery.refusal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.Term;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.rewriter.syntax.Form;
import dev.quern.sql.Language;
import dev.quern.warehouse.jdbc.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one query over the draft, and notes the columns that its rollup needs. */
final class ReplacementWriter {
  private final AggregateQuery query;
  private final DraftColumns columns;
  private final List<String> headings = new ArrayList<>();
  private final List<String> items = new ArrayList<>();
  private final Map<Expr, String> own = new HashMap<>();
  private final Set<String> dimensions = new LinkedHashSet<>();
  private final Set<String> measures = new LinkedHashSet<>();
  private final Set<Expr> formulas = new HashSet<>();
  private String sql = "";

  /** Claims the names of the query's columns, so that no generated name takes them. */
  ReplacementWriter(String table, AggregateQuery query, DraftColumns columns) {
    this.query = query;
    this.columns = columns;
    for (AggregateQuery.Output output : query.outputs()) {
      Term term = output.term();
      // Without an alias, a column is named after its function, which is no name for a measure.
      boolean isNamed = output.name() != null && !output.name().equals(term.function());
      if (term.isConstant() && !Term.values(query.groups()).contains(term.value())) {
        select(
            new TermWriter(Language.QUERY, part -> null).write(term),
            requireNonNullElse(output.name(), "constant"));
      } else {
        String name =
            isNamed
                ? columns.named(requireNonNull(output.name()), table, term)
                : columns.nameOf(term);
        own.putIfAbsent(term.value(), name);
        select(use(term, name), requireNonNullElse(output.name(), name));
      }
    }
  }

  /** Writes the query, and adds the columns that its other clauses need to the draft. */
  void write(String view, List<FilterMapping> filters) {
    query.groups().forEach(this::use);
    String having =
        query.having().stream()
            .map(new TermWriter(Language.QUERY, this::inHaving)::conjunct)
            .collect(joining("\n  AND "));
    String order = query.order().stream().map(key -> ordering(view, key)).collect(joining(", "));
    String groups = dimensions.stream().map(ReplacementWriter::quoted).collect(joining(", "));
    String where = filters.stream().map(this::condition).distinct().collect(joining("\n  AND "));
    if (query.conditions().stream().anyMatch(condition -> condition.value().readsClock())) {
      query.outputTerms().forEach(this::keepDistinctValues);
      query.having().forEach(this::keepDistinctValues);
    }
    sql =
        "SELECT\n  "
            + String.join(",\n  ", items)
            + clause("FROM", quoted(view))
            + clause("WHERE", where)
            + clause("GROUP BY", groups)
            + clause("HAVING", having)
            + clause("ORDER BY", order)
            + (query.limit().isPresent() ? "\nLIMIT " + query.limit().getAsLong() : "")
            + (query.offset() > 0 ? "\nOFFSET " + query.offset() : "");
  }

  String sql() {
    return sql;
  }

  Set<String> dimensions() {
    return dimensions;
  }

  Set<String> measures() {
    return measures;
  }

  /** Returns what the measures must compute. */
  Set<Expr> formulas() {
    return formulas;
  }

  private void select(String value, String heading) {
    headings.add(heading);
    items.add(value.equals(quoted(heading)) ? value : value + " AS " + quoted(heading));
  }

  private String use(Term term) {
    return use(term, nameOf(term));
  }

  private String use(Term term, String name) {
    if (!term.aggregates()) {
      dimensions.add(name);
      return quoted(name);
    }
    if (mixesInGroups(term)) {
      throw refusal(
          "'%s' computes with both aggregates and grouping columns, which a measure cannot"
              .formatted(name));
    }
    measures.add(name);
    formulas.add(term.value());
    return "MEASURE(" + quoted(name) + ")";
  }

  private static boolean mixesInGroups(Term formula) {
    return formula
        .value()
        .replace(part -> part instanceof Aggregate ? Literal.nullOf(part.type()) : null)
        .contains(SourceColumn.class);
  }

  private String nameOf(Term term) {
    return own.computeIfAbsent(term.value(), value -> columns.nameOf(term));
  }

  /** A moving period spans several stored days, whose distinct counts do not add up. */
  private void keepDistinctValues(Term formula) {
    if (formula.form() instanceof Form.Aggregation form && form.distinct()) {
      formula.operands().forEach(value -> dimensions.add(nameOf(value)));
    } else {
      formula.operands().forEach(this::keepDistinctValues);
    }
  }

  private String condition(FilterMapping filter) {
    dimensions.add(nameOf(filter.grain()));
    String subject = quoted(nameOf(filter.subject()));
    return new TermWriter(Language.QUERY, part -> part.equals(filter.subject()) ? subject : null)
        .conjunct(filter.condition());
  }

  /**
   * Keeps comparisons and constants in the query. Any computation becomes a column of the view, so
   * that it follows the rules of definitions.
   */
  private @Nullable String inHaving(Term part) {
    return part.isConstant()
            || part.is(
                "AND", "OR", "NOT", "=", "<>", "<", "<=", ">", ">=", "IN", "BETWEEN", "IS NULL")
        ? null
        : use(part);
  }

  private String ordering(String view, AggregateQuery.Ordering key) {
    int output = Term.values(query.outputTerms()).indexOf(key.term().value());
    String value;
    if (output < 0) {
      value = (key.term().aggregates() ? "" : quoted(view) + ".") + use(key.term());
    } else if (Collections.frequency(headings, headings.get(output)) == 1) {
      value = quoted(headings.get(output));
    } else {
      value = String.valueOf(output + 1);
    }
    SortKey.Direction direction = key.direction();
    return value
        + (direction.descending() ? " DESC" : "")
        + (direction.nullsFirst() == direction.descending()
            ? ""
            : direction.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  private static String clause(String keyword, String text) {
    return text.isEmpty() ? "" : "\n" + keyword + " " + text;
  }

  private static String quoted(String name) {
    return DefinitionNames.written(name).equals(name.toLowerCase(Locale.ROOT))
        ? name
        : Sql.name(name);
  }
}

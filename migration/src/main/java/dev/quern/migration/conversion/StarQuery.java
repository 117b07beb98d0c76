package dev.quern.migration.conversion;

import static dev.quern.migration.imports.AggregateQuery.refusal;

import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.AggregateQuery.Table;
import dev.quern.migration.imports.Term;
import dev.quern.migration.imports.TermBuilder;
import dev.quern.rewriter.syntax.Form;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A query as a fact table and many-to-one joins. The query keeps the conditions that no join needs.
 *
 * @param links the joins, each after those that it depends on
 */
record StarQuery(AggregateQuery query, Table fact, List<Link> links) {
  /**
   * A join that matches at most once.
   *
   * @param keys equalities, each with the joined table's side last
   * @param further the rest of its condition
   */
  record Link(Table table, List<String> parent, List<Term> keys, List<Term> further) {
    List<Term> on() {
      return Stream.concat(keys.stream(), further.stream()).toList();
    }
  }

  /**
   * Returns the conditions that turn the view's left joins into inner ones. A join needs none if
   * another condition already drops its unmatched rows.
   */
  List<Term> matchTests(TermBuilder terms) {
    Set<List<String>> matched = new HashSet<>();
    addMatched(query.conditions(), matched);
    Deque<Term> tests = new ArrayDeque<>();
    for (int i = links.size() - 1; i >= 0; i--) {
      Link link = links.get(i);
      if (!link.table.isLeftJoined() && matched.add(link.table.path())) {
        String fault =
            "No column shows whether the join to " + link.table.source() + " has matched";
        Stream<Term> keys = link.keys.stream().flatMap(it -> nullIfAnyIs(it.operand(1)));
        Term key = keys.findFirst().orElseThrow(() -> refusal(fault));
        tests.addFirst(terms.call("IS NOT NULL", key));
      }
      if (matched.contains(link.table.path())) {
        addMatched(link.on(), matched);
      }
    }
    return List.copyOf(tests);
  }

  private static void addMatched(List<Term> conditions, Set<List<String>> matched) {
    conditions.stream().flatMap(StarQuery::neededBy).forEach(it -> matched.addAll(it.paths()));
  }

  /** Returns columns that cannot be NULL where the condition holds. */
  private static Stream<Term> neededBy(Term condition) {
    if (condition.is("IN", "IS NOT NULL")) {
      return nullIfAnyIs(condition.operand(0));
    }
    return condition.is("=", "<>", "<", "<=", ">", ">=", "BETWEEN", "LIKE", "ILIKE")
        ? condition.operands().stream().flatMap(StarQuery::nullIfAnyIs)
        : Stream.empty();
  }

  private static Stream<Term> nullIfAnyIs(Term value) {
    if (value.form() == null) {
      return value.isConstant() ? Stream.empty() : Stream.of(value);
    }
    boolean passesNull =
        value.form() instanceof Form.Cast
            || value.is("+", "-", "*", "||", "date", "date_trunc", "date_part", "year")
            || value.is("lower", "upper", "trim", "engine.trim", "substring", "substr");
    return passesNull ? value.operands().stream().flatMap(StarQuery::nullIfAnyIs) : Stream.empty();
  }
}

package dev.quern.migration.conversion;

import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.Term;
import dev.quern.migration.imports.TermBuilder;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.function.Calls;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How one condition of WHERE is asked of the view, and which dimension the rollup needs for it. A
 * label or a whole period is stored as it is, so that other values can be asked for. Any other
 * condition becomes a true-or-false dimension, since storing each price or day would make the
 * rollup far larger than the old table.
 *
 * @param subject the dimension that the replacement tests, which may be the condition itself
 * @param grain the dimension that the rollup needs
 */
record FilterMapping(Term condition, Term subject, Term grain) {
  static List<FilterMapping> of(AggregateQuery query, TermBuilder terms) {
    List<FilterMapping> all = new ArrayList<>();
    for (Term condition : query.conditions()) {
      FilterMapping whole = of(condition, query, terms);
      if (condition.is("BETWEEN") && whole.subject.equals(condition)) {
        // The planner takes it apart, so one dimension for both bounds would never match.
        Term from = terms.call(">=", condition.operand(0), condition.operand(1));
        Term to = terms.call("<=", condition.operand(0), condition.operand(2));
        all.addAll(List.of(new FilterMapping(from, from, from), new FilterMapping(to, to, to)));
      } else {
        all.add(whole);
      }
    }
    return all;
  }

  private static FilterMapping of(Term condition, AggregateQuery query, TermBuilder terms) {
    Term test = condition.is("NOT") ? condition.operand(0) : condition;
    FilterMapping flag = new FilterMapping(condition, condition, condition);
    if (!test.is("=", "<>", "<", "<=", ">", ">=", "IN", "BETWEEN", "LIKE", "IS NULL")
        || test.operand(0).isConstant()
        || !test.operands().stream().skip(1).allMatch(FilterMapping::suitsAQuery)) {
      return flag;
    }
    Term subject = test.operand(0);
    FilterMapping direct = new FilterMapping(condition, subject, subject);
    if (Term.values(query.groups()).contains(subject.value())
        || condition.is("=")
        || condition.value().readsClock()) {
      return direct;
    }
    boolean merges =
        Stream.concat(query.outputTerms().stream(), query.having().stream())
            .flatMap(term -> term.value().find(Aggregate.class).stream())
            .allMatch(Aggregate::merges);
    if (!merges) {
      return flag;
    }
    if (condition.is("IN") || (subject.is("year", "date_part") && !test.is("IS NULL"))) {
      return direct;
    }
    List<Expr> bounds = Calls.conjuncts(condition.value());
    for (DateUnit unit : List.of(DateUnit.YEAR, DateUnit.MONTH)) {
      if (subject.type().is(DataType.Kind.DATE)
          && bounds.stream().allMatch(bound -> cutsBetween(unit, bound))) {
        Term period = terms.call("date_trunc", TermBuilder.text(unit.sqlName()), subject);
        return new FilterMapping(condition, subject, period);
      }
    }
    return flag;
  }

  private static boolean suitsAQuery(Term term) {
    return term.isConstant()
        && !term.value()
            .anyMatch(
                part -> part instanceof Call call && call.operator() instanceof Operator.Native);
  }

  private static boolean cutsBetween(DateUnit unit, Expr bound) {
    if (!(bound instanceof Call call) || call.children().size() != 2) {
      return false;
    }
    boolean before = call.is(Builtin.LESS) || call.is(Builtin.GREATER_OR_EQUAL);
    boolean after = call.is(Builtin.GREATER) || call.is(Builtin.LESS_OR_EQUAL);
    return (before || after)
        && Literal.valueOf(call.arg(1), LocalDate.class)
            .filter(day -> unit.startsAt(day.plusDays(after ? 1 : 0).atStartOfDay()))
            .isPresent();
  }
}

package dev.quern.rewriter.plan;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.CommonTypes;
import dev.quern.rewriter.view.LookupJoin;
import dev.quern.rewriter.view.MetricQuery;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Proves, from how a relation is grouped, that a join finds at most one of its rows. */
record Uniqueness(List<MetricQuery> slots) {
  boolean matchesOnce(LookupJoin lookup) {
    Set<Field> bound = new HashSet<>();
    for (Expr condition : Calls.conjuncts(lookup.condition())) {
      List<Expr> sides = equatedBy(condition);
      for (int side = 0; side < sides.size(); side++) {
        if (!lookup.isReadBy(sides.get(1 - side)) && !sides.get(1 - side).isRandom()) {
          fieldBehind(sides.get(side)).ifPresent(bound::add);
        }
      }
    }
    return isUnique(lookup.relation(), bound);
  }

  /** Returns the two sides of {@code a = b}, or of any null-safe form of it. */
  private static List<Expr> equatedBy(Expr condition) {
    if (!(condition instanceof Call call)) {
      return List.of();
    }
    if (call.is(Builtin.OR) && call.children().size() == 2) {
      for (int side = 0; side < 2; side++) {
        List<Expr> sides = equatedBy(call.arg(side));
        List<Expr> bothNull = sides.stream().map(Calls::isNull).toList();
        if (!sides.isEmpty() && Calls.conjuncts(call.arg(1 - side)).containsAll(bothNull)) {
          return sides;
        }
      }
      // Tableau compares booleans as: a AND b OR NOT a AND NOT b.
      List<Expr> both = Calls.conjuncts(call.arg(0));
      if (both.size() == 2
          && Calls.conjuncts(call.arg(1)).equals(both.stream().map(Calls::not).toList())) {
        return both;
      }
    }
    return call.is(Builtin.EQUAL) || call.is(Builtin.NOT_DISTINCT) ? call.children() : List.of();
  }

  /** Returns the field under any casts that keep different values different. */
  private static Optional<Field> fieldBehind(Expr value) {
    if (value instanceof Call cast && cast.is(Builtin.CAST)) {
      DataType from = cast.arg(0).type();
      boolean isInjective =
          cast.type().is(DataType.Kind.TEXT)
              || (!cast.type().is(DataType.Kind.DOUBLE)
                  && CommonTypes.common(from, cast.type()).equals(Optional.of(cast.type())));
      return isInjective ? fieldBehind(cast.arg(0)) : Optional.empty();
    }
    return value instanceof Field field ? Optional.of(field) : Optional.empty();
  }

  private boolean isUnique(Relation relation, Set<Field> bound) {
    if (relation instanceof Relation.Project project) {
      Set<Field> inputs = new HashSet<>();
      project.outputs().stream()
          .filter(output -> bound.contains(output.field()))
          .forEach(output -> fieldBehind(output.value()).ifPresent(inputs::add));
      return isUnique(project.input(), inputs);
    } else if (relation instanceof Relation.Filter || relation instanceof Relation.Sort) {
      return isUnique(((Relation.Unary) relation).input(), bound);
    } else if (relation instanceof Relation.Limit limit) {
      return limit.count().orElse(Long.MAX_VALUE) <= 1 || isUnique(limit.input(), bound);
    } else if (relation instanceof Relation.Aggregation aggregation) {
      return bound.containsAll(Assignment.fields(aggregation.groups()));
    } else if (relation instanceof Relation.Slot slot) {
      MetricQuery query = slots.get(slot.index());
      return query.grouped() && determinesGroups(query, slot.fields(), bound);
    } else if (relation instanceof Relation.SetOperation operation) {
      return operation.kind().name().endsWith("_ALL")
          ? listsDistinctConstants(operation, bound)
          : bound.containsAll(operation.fields());
    }
    return relation instanceof Relation.OneRow;
  }

  /** Returns whether the bound groups determine the rest, as a day does its month. */
  private static boolean determinesGroups(MetricQuery query, List<Field> fields, Set<Field> bound) {
    List<Expr> groups = query.groups();
    Set<Expr> known = new HashSet<>();
    for (int i = 0; i < groups.size(); i++) {
      if (bound.contains(fields.get(i)) && isExact(groups.get(i))) {
        known.add(groups.get(i));
      }
    }
    return IntStream.range(0, groups.size())
        .allMatch(i -> bound.contains(fields.get(i)) || follows(groups.get(i), known));
  }

  private static boolean follows(Expr value, Set<Expr> known) {
    return value.isStable()
        && (value instanceof Literal
            || known.contains(value)
            || (value instanceof Call
                && value.children().stream().allMatch(part -> follows(part, known))));
  }

  /** Doubles, collated text and an engine's own types can differ and still compare as equal. */
  private static boolean isExact(Expr value) {
    return !value.type().is(DataType.Kind.DOUBLE)
        && !value.type().is(DataType.Kind.OTHER)
        && !value.type().isLooseText();
  }

  /** Returns whether it lists constants, as tools do for groups and filters, with no key twice. */
  private static boolean listsDistinctConstants(Relation.SetOperation union, Set<Field> bound) {
    List<Expr> key = union.fields().stream().filter(bound::contains).map(Expr.class::cast).toList();
    return key.stream().allMatch(Uniqueness::isExact) && addsNewKeys(union, key, new HashSet<>());
  }

  private static boolean addsNewKeys(Relation rows, List<Expr> key, Set<List<Expr>> seen) {
    if (rows instanceof Relation.Project project) {
      List<Expr> values = Assignment.values(project.outputs());
      return addsNewKeys(project.input(), substituted(key, project.fields(), values), seen);
    } else if (rows instanceof Relation.SetOperation union
        && union.kind() == Relation.SetOperation.Kind.UNION_ALL) {
      return union.inputs().stream()
          .allMatch(
              input -> addsNewKeys(input, substituted(key, union.fields(), input.fields()), seen));
    }
    return rows instanceof Relation.OneRow
        && key.stream().allMatch(Literal.class::isInstance)
        && seen.add(key);
  }

  private static List<Expr> substituted(
      List<Expr> key, List<Field> fields, List<? extends Expr> values) {
    return key.stream().map(value -> substituted(value, fields, values)).toList();
  }

  private static Expr substituted(Expr value, List<Field> fields, List<? extends Expr> values) {
    if (value instanceof Call cast && cast.is(Builtin.CAST)) {
      return Calls.cast(substituted(cast.arg(0), fields, values), cast.type());
    }
    return value instanceof Field field && fields.contains(field)
        ? values.get(fields.indexOf(field))
        : value;
  }
}

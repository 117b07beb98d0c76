package dev.quern.rewriter.render;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.algebra.Subquery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.DoubleStream;

/**
 * Finds the calls of a statement that could make text far longer than its sources hold, and how
 * much each may add. An embedded engine computes thousands of rows at a time, and its memory limit
 * does not count their text.
 */
public final class TextGrowth {
  /** The assumed width of stored text. Only its ratio to the next constant matters. */
  private static final double TYPICAL_BYTES = 64;

  /** A call that is expected to stay below this is not checked. */
  private static final int UNCHECKED_BYTES = 4_096;

  /** The limit for each of many rows, and for the operand of a function. */
  private static final int MAX_BYTES = 64 << 10;

  /** The limit for text that a function splits, which takes up to 40 bytes a character. */
  private static final int MAX_BYTES_TO_SPLIT = 8 << 10;

  private static final Set<String> SPLITTING =
      Set.of("reverse", "initcap_words", "count_matches", "match_group_or_empty");

  /** The limit for a statement of just one row. */
  private static final int MAX_BYTES_ONCE = 32 << 20;

  /** The width of text that no stored value bounds, though each row may get a copy of it. */
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  /** If a row has more long values than this, each gets less room. */
  private static final int FULL_SHARES = 4;

  private final Map<Field, Double> widths = new HashMap<>();
  private final Set<Call> checked = new HashSet<>();
  private final Map<Expr, Double> longOperands = new HashMap<>();
  private final Set<Relation> measured = Sets.newIdentityHashSet();
  private final Map<Relation.Slot, Relation> fillings = new HashMap<>();
  private int longValues;
  private boolean hasManyRows;

  /** The ways in which a function makes text longer. */
  public enum Kind {
    CONCAT,
    REPEAT,
    PAD,
    REPLACE,
    REPLACE_MATCHES,
    JOIN,
    CONCAT_ARRAYS;

    public static Optional<Kind> of(Call call) {
      if (call.is(Builtin.CONCAT)) {
        return Optional.of(CONCAT);
      }
      String name = call.functionName();
      return Optional.ofNullable(
          switch (name) {
            case "repeat" -> REPEAT;
            case "lpad", "rpad" -> PAD;
            case "replace" -> REPLACE;
            case "array_join" -> JOIN;
            case "concat_arrays" -> CONCAT_ARRAYS;
            default -> name.startsWith("replace_") ? REPLACE_MATCHES : null;
          });
    }
  }

  /** Estimates the widths throughout a statement. Call it before the other methods. */
  void measure(Relation statement) {
    List<Relation> steps = Relations.steps(statement).toList();
    // A statement that compares views holds several plans. Each comes before its slots.
    List<Relation> ofPlan = List.of();
    for (Relation step : steps) {
      hasManyRows |=
          step instanceof Relation.Scan
              || step instanceof Relation.Stored
              || step instanceof Relation.Numbers
              || step instanceof Relation.SetOperation;
      if (step instanceof Relation.Filled plan) {
        ofPlan = plan.fillings();
      } else if (step instanceof Relation.Slot slot) {
        fillings.put(slot, ofPlan.get(slot.index()));
      }
    }
    measure(steps);
  }

  /** Measures in reverse order, so that each step comes after all that it reads. */
  private void measure(List<Relation> steps) {
    Lists.reverse(steps).stream().filter(measured::add).forEach(this::measureStep);
  }

  boolean needsCheck(Call call) {
    return checked.contains(call);
  }

  /** Returns the limit in bytes to check an operand against, if it may exceed one. */
  OptionalInt limit(Call call, Expr operand) {
    Double width = longOperands.get(operand);
    if (width == null || !worksOnText(call)) {
      return OptionalInt.empty();
    }
    if (hasManyRows && splits(call)) {
      return OptionalInt.of(MAX_BYTES_TO_SPLIT);
    }
    // Stored text may be of any length, so over tables an estimate is no reason to refuse it.
    return (hasManyRows ? width == UNBOUNDED : width > MAX_BYTES)
        ? OptionalInt.of(MAX_BYTES)
        : OptionalInt.empty();
  }

  /** Returns whether one long value may stand for many rows, so that copying it costs too much. */
  boolean isShared(Expr operand) {
    return longOperands.getOrDefault(operand, 0.0) == UNBOUNDED;
  }

  int maxBytes() {
    long room = hasManyRows ? MAX_BYTES : MAX_BYTES_ONCE;
    return (int) Math.max(UNCHECKED_BYTES, room * FULL_SHARES / Math.max(FULL_SHARES, longValues));
  }

  /** Flattens nested concatenations, so that parts are copied once. Other calls are unchanged. */
  static Call flat(Call call) {
    if (!call.is(Builtin.CONCAT)) {
      return call;
    }
    List<Expr> parts = new ArrayList<>();
    addParts(call, parts);
    return call.withChildren(parts);
  }

  private static void addParts(Expr text, List<Expr> parts) {
    if (text instanceof Call call && call.is(Builtin.CONCAT)) {
      call.children().forEach(part -> addParts(part, parts));
    } else {
      parts.add(text);
    }
  }

  public static String limitMessage(int maxBytes) {
    return "A function would make a text longer by over " + maxBytes + " bytes";
  }

  private void measureStep(Relation step) {
    if (step instanceof Relation.Scan || step instanceof Relation.Stored) {
      step.fields().forEach(field -> widths.put(field, TYPICAL_BYTES));
    } else if (step instanceof Relation.Project project) {
      project.outputs().forEach(this::assign);
    } else if (step instanceof Relation.Aggregation aggregation) {
      aggregation.groups().forEach(this::assign);
      aggregation.formulas().forEach(this::assign);
    } else if (step instanceof Relation.SetOperation operation) {
      operation.inputs().forEach(input -> inherit(step, input));
    } else if (step instanceof Relation.Slot slot) {
      Relation filling = requireNonNull(fillings.get(slot));
      // One filling may read another that has not been measured yet.
      if (!measured.contains(filling)) {
        measure(Relations.steps(filling).toList());
      }
      inherit(step, filling);
    } else {
      Relations.expressions(step).forEach(this::width);
    }
  }

  private void assign(Assignment assignment) {
    widths.merge(assignment.field(), width(assignment.value()), Math::max);
  }

  private void inherit(Relation step, Relation input) {
    List<Field> from = input.fields();
    for (int i = 0; i < step.fields().size(); i++) {
      assign(new Assignment(step.field(i), from.get(i)));
    }
  }

  /** Returns the bytes that a value is expected to have. */
  private double width(Expr expr) {
    if (expr instanceof Field field) {
      // What a subquery takes from the outer row is not measured yet, so any growth is checked.
      return widths.getOrDefault(field, (double) UNCHECKED_BYTES);
    } else if (expr instanceof Literal literal) {
      int length = literal.value() instanceof String text ? text.length() : 0;
      return length > MAX_BYTES ? UNBOUNDED : length;
    }
    List<Expr> operands = (expr instanceof Call call ? flat(call) : expr).children();
    double[] args = operands.stream().mapToDouble(operand -> width(operand, expr)).toArray();
    if (expr instanceof Aggregate aggregate && aggregate.function() == AggregateFunction.JOINED) {
      return UNBOUNDED;
    }
    if (!expr.type().is(DataType.Kind.TEXT) && !expr.type().is(DataType.Kind.TEXT_ARRAY)) {
      return TYPICAL_BYTES;
    }
    double width =
        expr instanceof Subquery subquery
            ? width(subquery.relation().field(0))
            : DoubleStream.of(args).max().orElse(TYPICAL_BYTES);
    if (expr instanceof Call call) {
      Kind kind = Kind.of(call).orElse(null);
      if (kind != null) {
        width = grown(kind, call, args);
        if (width > UNCHECKED_BYTES && (kind != Kind.REPLACE || width > args[0])) {
          checked.add(call);
          // The check copies its operands, and a field may be named many times.
          operands.stream()
              .filter(Field.class::isInstance)
              .forEach(field -> countIfLong(width(field)));
        }
        width = Math.min(width, MAX_BYTES_ONCE);
      } else if (call.operator() instanceof Operator.Portable && args.length > 0) {
        // The other arguments are patterns and the like.
        width = args[0];
      }
    }
    countIfLong(width);
    return width;
  }

  private double width(Expr operand, Expr parent) {
    double width = width(operand);
    if (width <= MAX_BYTES_TO_SPLIT
        || !operand.type().is(DataType.Kind.TEXT)
        || !(parent instanceof Call call)) {
      return width;
    }
    longOperands.merge(operand, width, Math::max);
    return limit(call, operand).stream().asDoubleStream().findAny().orElse(width);
  }

  private static boolean splits(Call call) {
    return call.type().is(DataType.Kind.TEXT_ARRAY)
        || Kind.of(call).equals(Optional.of(Kind.REPLACE_MATCHES))
        || SPLITTING.contains(call.functionName());
  }

  /** A function may copy its text for each row, make a list of it, or search it many times over. */
  private boolean worksOnText(Call call) {
    return call.operator() instanceof Operator.Portable function
        ? !function.name().endsWith("length")
        : hasManyRows && call.is(Builtin.CONCAT);
  }

  private void countIfLong(double width) {
    longValues += width > UNCHECKED_BYTES ? 1 : 0;
  }

  private static double grown(Kind kind, Call call, double[] args) {
    return switch (kind) {
      case CONCAT, CONCAT_ARRAYS -> DoubleStream.of(args).sum();
      case REPEAT -> args[0] * count(call);
      case PAD -> count(call);
      case REPLACE ->
          args[0]
              * Math.max(1, args[2] / (call.arg(1) instanceof Literal ? Math.max(1, args[1]) : 1));
      case REPLACE_MATCHES -> (args[0] + 1) * (args[2] + 1) - 1;
      case JOIN -> args[0] * (args[1] + 1);
    };
  }

  /** Returns the count or length argument, and refuses a constant that is too large. */
  private static double count(Call call) {
    long count = Literal.valueOf(call.arg(1), Long.class).orElse((long) MAX_BYTES_ONCE);
    if (count > MAX_BYTES_ONCE) {
      throw QueryErrors.limitExceeded(limitMessage(MAX_BYTES_ONCE));
    }
    return Math.max(0, count);
  }
}

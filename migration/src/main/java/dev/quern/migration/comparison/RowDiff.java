package dev.quern.migration.comparison;

import com.google.common.collect.ImmutableMap;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.CommonTypes;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Builds the query that pairs the expected rows with the table's and compares each pair. Rows are
 * paired by grouping, so that NULL keys are equal. Rows that share a key are paired in the order of
 * their values.
 */
public final class RowDiff {
  /** How a row compares. */
  public enum Outcome {
    EQUAL,
    /** The table lacks it. */
    MISSING,
    /** Only the table has it. */
    EXTRA,
    /** The table repeats its key. */
    DUPLICATE,
    DIFFERENT,
    /** It differs only by places that the table's types lack. */
    ROUNDED
  }

  private static final SortKey.Direction ASCENDING = new SortKey.Direction(false, false);

  private final List<ColumnPair> pairs;
  private final SqlEnvironment environment;
  private final double tolerance;

  public RowDiff(List<ColumnPair> pairs, ZoneId zone, double tolerance) {
    this.pairs = pairs;
    this.environment = SqlEnvironment.ofDefinition(zone);
    this.tolerance = tolerance;
  }

  /**
   * Returns up to {@code sample} rows of each outcome. A row starts with its outcome. Each column
   * pair then adds its expected value, actual value and outcome. Last come the number of rows with
   * that outcome and, for each column pair, how many of those rows have it in that column.
   */
  public Relation between(Relation expected, Relation actual, int sample) {
    Relation judged = judged(paired(expected, actual));
    List<Field> fields = judged.fields();
    List<Expr> byOutcome = List.of(fields.get(0));
    List<Expr> totals =
        new ArrayList<>(List.of(new Window(Aggregate.ROW_COUNT, byOutcome, List.of(), null)));
    List<Expr> keys = new ArrayList<>();
    for (int i = 0; i < pairs.size(); i++) {
      Expr toBlame =
          Calls.when(
              Calls.test(Builtin.EQUAL, fields.get(3 * i + 3), fields.get(0)), Literal.of(1));
      totals.add(new Window(AggregateFunctions.count(toBlame), byOutcome, List.of(), null));
      if (pairs.get(i).isKey()) {
        keys.add(fields.get(3 * i + 1));
      }
    }
    Assignment place = Assignment.of(rowNumber(byOutcome, keys));
    Expr isSampled =
        Calls.test(Builtin.LESS_OR_EQUAL, place.field(), Literal.bigint(Math.max(1, sample)));
    Relation rows = judged.extend(Assignment.of(totals)).extend(List.of(place)).filter(isSampled);
    return new Relation.Sort(rows, List.of(new SortKey(place.field(), ASCENDING)));
  }

  /**
   * Returns the keys, the row's number within its key, the sides that have it (1 for expected, 2
   * for actual, 3 for both), and then each value on both sides.
   */
  private Relation paired(Relation expected, Relation actual) {
    Relation both = Relation.unionAll(List.of(numbered(expected, 1), numbered(actual, 2)));
    List<Field> fields = both.fields();
    List<Expr> groups = new ArrayList<>(only(true, fields));
    groups.add(fields.get(pairs.size()));
    Field side = fields.get(pairs.size() + 1);
    List<Expr> values = new ArrayList<>(List.of(AggregateFunctions.sum(side)));
    for (Field value : only(false, fields)) {
      for (int of = 1; of <= 2; of++) {
        values.add(
            Aggregate.of(AggregateFunction.MAX, value.type(), Calls.when(is(side, of), value)));
      }
    }
    return both.aggregate(groups, values);
  }

  private Relation numbered(Relation side, int number) {
    List<Expr> casts = new ArrayList<>();
    for (int i = 0; i < pairs.size(); i++) {
      casts.add(Casts.explicit(side.field(i), commonType(pairs.get(i)), environment));
    }
    Relation alike = side.project(casts);
    Expr place = rowNumber(only(true, alike.fields()), only(false, alike.fields()));
    return alike.extend(Assignment.of(List.of(place, Literal.of(number))));
  }

  private Relation judged(Relation paired) {
    List<Field> fields = paired.fields();
    int keys = (int) pairs.stream().filter(ColumnPair::isKey).count();
    Iterator<Field> key = fields.iterator();
    Iterator<Field> value = fields.listIterator(keys + 2);
    List<Expr> outputs = new ArrayList<>();
    List<Expr> same = new ArrayList<>(List.of(Literal.TRUE));
    List<Expr> close = new ArrayList<>(List.of(Literal.TRUE));
    for (ColumnPair pair : pairs) {
      if (pair.isKey()) {
        Field both = key.next();
        outputs.addAll(List.of(both, both, named(Outcome.EQUAL)));
        continue;
      }
      Field expected = value.next();
      Field actual = value.next();
      Expr equal = agree(expected, actual, 0);
      Expr rounded = pair.mayRound() ? roundsTo(expected, actual, pair.places()) : equal;
      same.add(equal);
      close.add(rounded);
      Expr outcome = firstOutcome(ImmutableMap.of(Outcome.EQUAL, equal, Outcome.ROUNDED, rounded));
      outputs.addAll(List.of(expected, actual, outcome));
    }
    Field sides = fields.get(keys + 1);
    Map<Outcome, Expr> tests =
        ImmutableMap.of(
            Outcome.MISSING, is(sides, 1),
            Outcome.EXTRA, Calls.and(List.of(is(sides, 2), is(fields.get(keys), 1))),
            Outcome.DUPLICATE, is(sides, 2),
            Outcome.EQUAL, Calls.and(same),
            Outcome.ROUNDED, Calls.and(close));
    outputs.add(0, firstOutcome(tests));
    return paired.project(outputs);
  }

  /** Returns a CASE that gives the first outcome whose test holds, or else DIFFERENT. */
  private static Expr firstOutcome(Map<Outcome, Expr> tests) {
    List<Expr> branches = new ArrayList<>();
    tests.forEach((outcome, test) -> branches.addAll(List.of(test, named(outcome))));
    branches.add(named(Outcome.DIFFERENT));
    return Calls.of(Builtin.CASE, DataType.TEXT, branches.toArray(Expr[]::new));
  }

  private Expr roundsTo(Expr expected, Expr actual, int places) {
    if (expected.type().is(DataType.Kind.DOUBLE)) {
      return agree(expected, actual, 0.5 * Math.pow(10, -places));
    }
    // Engines differ on which way a half goes.
    Expr half = Calls.cast(Literal.of(BigDecimal.valueOf(5, places + 1)), expected.type());
    Expr isNear = Calls.test(Builtin.LESS_OR_EQUAL, distance(expected, actual), half);
    return Calls.test(Builtin.OR, agree(expected, actual, 0), isNear);
  }

  private Expr agree(Expr expected, Expr actual, double slack) {
    Expr same = Calls.test(Builtin.NOT_DISTINCT, expected, actual);
    if (!expected.type().is(DataType.Kind.DOUBLE)) {
      return same;
    }
    Expr allowed =
        Arithmetic.add(
            new Literal(slack + tolerance, DataType.DOUBLE),
            Arithmetic.multiply(new Literal(tolerance, DataType.DOUBLE), abs(expected)));
    // The test is strict, because otherwise an infinity would be close to everything.
    return Calls.test(
        Builtin.OR, same, Calls.test(Builtin.LESS, distance(expected, actual), allowed));
  }

  private Expr distance(Expr from, Expr to) {
    return abs(Arithmetic.subtract(from, to));
  }

  private Expr abs(Expr number) {
    return ScalarFunctions.call("abs", List.of(number), environment);
  }

  private List<Field> only(boolean keys, List<Field> fields) {
    return IntStream.range(0, pairs.size())
        .filter(i -> pairs.get(i).isKey() == keys)
        .mapToObj(fields::get)
        .toList();
  }

  private static DataType commonType(ColumnPair pair) {
    return CommonTypes.common(pair.compared(), pair.inTable().type())
        .filter(type -> !type.is(DataType.Kind.OTHER))
        .orElse(DataType.TEXT);
  }

  private static Expr rowNumber(List<? extends Expr> partition, List<? extends Expr> order) {
    return new Window(
        Aggregate.of(AggregateFunction.ROW_NUMBER, DataType.BIGINT),
        List.copyOf(partition),
        order.stream().map(value -> new SortKey(value, ASCENDING)).toList(),
        null);
  }

  private static Expr is(Field number, long value) {
    return Calls.test(Builtin.EQUAL, number, Calls.cast(Literal.of(value), number.type()));
  }

  private static Literal named(Outcome outcome) {
    return Literal.text(outcome.name());
  }
}

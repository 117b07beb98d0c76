package dev.quern.rewriter.render;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.Calls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Writes chains of AND and OR. BI tools spell a large selection as {@code (a = 1 AND b = 2) OR
 * ...}, which an engine would try term by term for every row. Such terms become IN lists, which it
 * hashes.
 */
record ConditionWriter(Dialect dialect, Function<Expr, String> writer) {
  /** Up to this many terms are left as they are, for the engine to reason about. */
  private static final int MAX_PLAIN_TERMS = 32;

  /** Telling NULL from false takes a list for each subset of the keys. */
  private static final int MAX_EXACT_KEYS = 4;

  /** What some terms compare, and the types of the constants that they compare it with. */
  private record Keys(List<Expr> values, List<DataType> types) {}

  /** A condition that holds where the keys equal one of the rows. */
  private record Selection(Keys keys, List<List<Expr>> rows) {}

  static boolean isLong(Expr expr, Builtin junction) {
    return expr instanceof Call call
        && call.is(junction)
        && call.children().size() > MAX_PLAIN_TERMS;
  }

  String write(Call junction) {
    return junction.is(Builtin.OR)
        ? any(junction.children(), true)
        : Dialect.infix("AND", terms(junction.children(), true, true, writer));
  }

  /** Writes the conditions of a WHERE or a similar clause, which treats NULL as false. */
  List<String> filter(List<Expr> conditions) {
    Function<Expr, String> condition =
        term -> isLong(term, Builtin.OR) ? any(term.children(), false) : writer.apply(term);
    return terms(conditions, true, true, condition);
  }

  private String any(List<Expr> alternatives, boolean isExact) {
    List<String> terms = terms(alternatives, false, isExact, writer);
    String sql = Dialect.infix("OR", terms);
    return terms.size() > MAX_PLAIN_TERMS ? dialect.opaque(sql) : sql;
  }

  /** Writes the terms of a chain. In a conjunction, the negations of terms form the lists. */
  private List<String> terms(
      List<Expr> terms, boolean isConjunction, boolean isExact, Function<Expr, String> plain) {
    if (terms.size() <= MAX_PLAIN_TERMS) {
      return terms.stream().map(plain).toList();
    }
    List<Optional<Selection>> selections =
        terms.stream().map(term -> selection(isConjunction ? negation(term) : term)).toList();
    Map<Keys, List<List<Expr>>> lists = new LinkedHashMap<>();
    selections.stream()
        .flatMap(Optional::stream)
        .filter(each -> !isExact || each.keys.values.size() <= MAX_EXACT_KEYS)
        .forEach(
            each -> lists.computeIfAbsent(each.keys, any -> new ArrayList<>()).addAll(each.rows));
    lists.values().removeIf(rows -> rows.size() <= MAX_PLAIN_TERMS);
    List<String> written = new ArrayList<>();
    for (int i = 0; i < terms.size(); i++) {
      if (selections.get(i).filter(each -> lists.containsKey(each.keys)).isEmpty()) {
        written.add(plain.apply(terms.get(i)));
      }
    }
    lists.forEach(
        (keys, rows) -> {
          String sql = isExact ? nullAwareInList(keys.values, rows) : inList(keys.values, rows);
          written.add(isConjunction ? "(NOT " + sql + ")" : sql);
        });
    return written;
  }

  /** With a NULL key the chain is false if the other keys match no row, and NULL if they do. */
  private String nullAwareInList(List<Expr> keys, List<List<Expr>> rows) {
    List<String> tests = new ArrayList<>();
    for (int subset : IntStream.range(1, 1 << keys.size()).toArray()) {
      List<List<Expr>> choices = rows.stream().map(row -> members(row, subset)).distinct().toList();
      tests.add(inList(members(keys, subset), choices));
    }
    return Dialect.infix("AND", tests);
  }

  private static List<Expr> members(List<Expr> row, int subset) {
    return IntStream.range(0, row.size())
        .filter(i -> (subset & (1 << i)) != 0)
        .mapToObj(row::get)
        .toList();
  }

  /** Writes a membership test that is NULL if any key is NULL. */
  private String inList(List<Expr> keys, List<List<Expr>> rows) {
    if (keys.size() == 1) {
      List<Expr> operands = new ArrayList<>(keys);
      rows.forEach(operands::addAll);
      return writer.apply(Calls.of(Builtin.IN, DataType.BOOLEAN, operands));
    }
    return "CASE WHEN %s THEN %s END"
        .formatted(
            writer.apply(Calls.and(keys.stream().map(Calls::isNotNull).toList())),
            dialect.amongRows(writeAll(keys), rows.stream().map(this::writeAll).toList()));
  }

  private List<String> writeAll(List<Expr> values) {
    return values.stream().map(this::typed).toList();
  }

  /** Casts a citext constant: in a list of rows it would be plain text, and compare by case. */
  private String typed(Expr value) {
    String sql = writer.apply(value);
    return value instanceof Literal && value.type().equals(DataType.CITEXT)
        ? dialect.cast(sql, value.type())
        : sql;
  }

  private static Expr negation(Expr term) {
    if (term instanceof Call call && call.is(Builtin.NOT_EQUAL)) {
      return new Call(Builtin.EQUAL, call.children(), DataType.BOOLEAN);
    }
    return term instanceof Call call && call.is(Builtin.OR)
        ? Calls.and(call.children().stream().map(ConditionWriter::negation).toList())
        : Calls.not(term);
  }

  /** Recognizes a conjunction of equalities with constants, of which one may be an IN list. */
  private static Optional<Selection> selection(Expr term) {
    List<Expr> tests =
        term instanceof Call all && all.is(Builtin.AND) ? all.children() : List.of(term);
    if (!tests.stream().allMatch(ConditionWriter::picksConstants)
        || tests.stream().filter(test -> test.children().size() > 2).count() > 1) {
      return Optional.empty();
    }
    List<List<Expr>> operands = tests.stream().map(Expr::children).toList();
    int longest = operands.stream().mapToInt(List::size).max().orElseThrow();
    var keys =
        new Keys(
            operands.stream().map(each -> each.get(0)).toList(),
            operands.stream().map(each -> each.get(1).type()).toList());
    IntFunction<List<Expr>> row =
        i -> operands.stream().map(each -> each.get(each.size() > 2 ? i : 1)).toList();
    return Optional.of(new Selection(keys, IntStream.range(1, longest).mapToObj(row).toList()));
  }

  private static boolean picksConstants(Expr test) {
    return test instanceof Call call
        && (call.is(Builtin.EQUAL) || call.is(Builtin.IN))
        && call.arg(0).isStable()
        && call.children().stream()
            .skip(1)
            .allMatch(
                value ->
                    Literal.valueOf(value, Object.class).isPresent()
                        && value.type().equals(call.arg(1).type()))
        && hashConsistently(call.arg(0).type(), call.arg(1).type());
  }

  /** Returns whether equal values are also equal within rows, in a type that holds both. */
  private static boolean hashConsistently(DataType key, DataType constant) {
    if (key.isExactNumber() && constant.isExactNumber()) {
      return Math.max(key.wholeDigits(), constant.wholeDigits())
              + Math.max(key.scale(), constant.scale())
          <= DataType.MAX_PRECISION;
    }
    return key.equals(constant)
        && (key.isTemporal() || key.is(DataType.Kind.TEXT) || key.is(DataType.Kind.BOOLEAN));
  }
}

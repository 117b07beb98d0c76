package dev.quern.rewriter.view;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.function.Calls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A search for a row that a many-to-one join matches twice.
 *
 * <p>The first search reads only the joined table, for a repeated key, and usually settles it. A
 * repeated key is harmless if no source row matches it twice, which {@link #followUp()} decides.
 */
public record JoinCheck(MetricView view, Join join, List<Expr> keys, boolean readsSource) {

  static JoinCheck of(MetricView view, Join join) {
    List<Expr> keys =
        join.equalities().stream()
            .filter(equal -> ownColumns(join, equal.arg(1)).isEmpty())
            .map(equal -> equal.arg(0))
            .filter(key -> readsOnly(join, key) && !takesCollationFromOtherSide(key))
            .toList();
    return keys.isEmpty() ? againstSource(view, join) : new JoinCheck(view, join, keys, false);
  }

  /** Under the other side's collation, keys that differ by themselves may match the same row. */
  private static boolean takesCollationFromOtherSide(Expr key) {
    return key.type().equals(DataType.COLLATED_TEXT) && !(key instanceof SourceColumn);
  }

  private static JoinCheck againstSource(MetricView view, Join join) {
    Set<Expr> outer = new LinkedHashSet<>(join.condition().find(SourceColumn.class));
    outer.removeAll(ownColumns(join, join.condition()));
    return new JoinCheck(view, join, List.copyOf(outer), true);
  }

  /** Returns a key that is equal for checks that ask the same question of the same tables. */
  public String key() {
    return readsSource
        ? join.name() + " in " + view.dataset() + " where " + rowFilter()
        : join.source() + " by " + keys + " where " + ownConditions();
  }

  public Set<TableName> tables() {
    return readsSource
        ? view.dataset().tablesFor(MoreLists.concat(List.of(join.condition()), rowFilter()))
        : join.source().tables().keySet();
  }

  /** Returns a query that finds at most one row: a key that occurs twice. */
  public Relation probe() {
    return probe(null);
  }

  private Relation probe(@Nullable ViewSource added) {
    Map<Expr, Field> own = ownFields();
    Relation joined = join.source().read(List.copyOf(own.values()));
    if (!readsSource) {
      List<Expr> conditions = new ArrayList<>(ownConditions());
      keys.forEach(key -> conditions.add(Calls.isNotNull(key)));
      Relation keyed = joined.filter(bind(conditions, own));
      return repeated(added == null ? keyed : keyed.filter(hasKeyIn(added, own)), bind(keys, own));
    }
    // The filter may read this very join, and a window may see rows that it drops later.
    Dataset all = view.dataset();
    List<Expr> filter =
        all.windows().isEmpty()
            ? all.filter().stream().filter(Expr::readsNoJoin).toList()
            : List.of();
    SourceRows source =
        new SourceRows(
            new Dataset(all.source(), all.joins(), filter, List.of()), rowFilter(), keys);
    Relation outer = source.relation().aggregate(source.bind(keys), List.of());
    List<Field> outerKeys = outer.fields();
    for (int i = 0; i < keys.size(); i++) {
      own.put(keys.get(i), outerKeys.get(i));
    }
    Expr condition = join.condition().replace(own::get);
    return repeated(
        new Relation.Join(Relation.Join.Kind.INNER, outer, joined, condition), outerKeys);
  }

  /**
   * Returns the probe for a joined table that had no repeated key, and has since only grown by the
   * rows of a FROM item. Returns empty if the check reads more than that table.
   */
  public Optional<Relation> probeAmong(String addedRows) {
    return readsSource || !(join.source() instanceof ViewSource.Table)
        ? Optional.empty()
        : Optional.of(probe(join.source().over(addedRows, List.of())));
  }

  private Expr hasKeyIn(ViewSource rows, Map<Expr, Field> own) {
    Map<Expr, Field> addedFields = ownFields();
    Relation known =
        rows.read(List.copyOf(addedFields.values())).project(bind(keys.subList(0, 1), addedFields));
    return new Subquery(Subquery.Kind.IN, bind(keys.subList(0, 1), own), known, List.of());
  }

  private Map<Expr, Field> ownFields() {
    Map<Expr, Field> own = new LinkedHashMap<>();
    ownColumns(join, join.condition())
        .forEach(column -> own.put(column, new Field(column.name(), column.type())));
    return own;
  }

  /** Returns the check to run, instead of failing, when this one's probe finds a row. */
  public Optional<JoinCheck> followUp() {
    return readsSource ? Optional.empty() : Optional.of(againstSource(view, join));
  }

  public QuernException failure(@Nullable Object[] row) {
    String key =
        IntStream.range(0, keys.size())
            .mapToObj(i -> keys.get(i) + " = " + row[i])
            .collect(joining(", "));
    return new QuernException(
        ErrorCode.JOIN_FANS_OUT,
        "Join '%s' of view '%s' is many_to_one, but matches %s rows%s for the duplicate key %s; remove the duplicates, or declare cardinality: one_to_many"
            .formatted(
                join.name(),
                view.name(),
                row[keys.size()],
                join.source() instanceof ViewSource.Table table ? " of " + table : "",
                key));
  }

  /** Returns a query that finds at most one row: keys that are repeated, and how often. */
  public static Relation repeated(Relation rows, List<? extends Expr> keys) {
    Relation counted = rows.aggregate(keys, List.of(Aggregate.ROW_COUNT));
    Expr twice = Calls.test(Builtin.GREATER, counted.field(keys.size()), Literal.of(1));
    return counted.filter(twice).limit(1);
  }

  /** A row that the viewer cannot see must not fail their query. */
  private List<Expr> rowFilter() {
    return view.perQueryFilter().stream().filter(Expr::isStable).toList();
  }

  private List<Expr> ownConditions() {
    return Calls.conjuncts(join.condition()).stream()
        .filter(part -> readsOnly(join, part) && part.isStable())
        .toList();
  }

  private static List<Expr> bind(List<Expr> exprs, Map<Expr, Field> fields) {
    return exprs.stream().map(expr -> expr.replace(fields::get)).toList();
  }

  private static boolean readsOnly(Join join, Expr expr) {
    int own = ownColumns(join, expr).size();
    return own > 0 && own == expr.find(SourceColumn.class).size();
  }

  private static List<SourceColumn> ownColumns(Join join, Expr expr) {
    return expr.find(SourceColumn.class).stream()
        .filter(column -> column.path().equals(join.path()))
        .toList();
  }
}

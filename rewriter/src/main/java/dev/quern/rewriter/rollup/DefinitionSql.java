package dev.quern.rewriter.rollup;

import static java.util.stream.Collectors.joining;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.view.MetricView;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Writes a rollup's expression as a view's file would define it, with a suitable name.
 *
 * @param inherited writes the values that must come from the base view
 */
record DefinitionSql(MetricView view, Function<Expr, Optional<Written>> inherited) {

  record Written(String name, String sql) {}

  /** Writes a dimension, a column, or a truncation of one. Returns empty for anything else. */
  Optional<Written> value(Expr expr) {
    return view.dimensionOf(expr)
        .map(dimension -> new Written(dimension.name(), quoted(dimension.name())))
        .or(() -> inherited.apply(expr))
        .or(() -> InstantBucket.of(expr, expr).flatMap(this::instantBucket))
        .or(() -> expr instanceof SourceColumn source ? Optional.of(column(source)) : time(expr));
  }

  /** Writes a plain COUNT, SUM, MIN or MAX of such a value. Returns empty for anything else. */
  Optional<Written> aggregate(Aggregate aggregate) {
    if (aggregate.equals(Aggregate.ROW_COUNT)) {
      return Optional.of(new Written("row_count", "COUNT(*)"));
    }
    if (aggregate.args().size() != 1 || !aggregate.conditions().isEmpty()) {
      return Optional.empty();
    }
    String function = aggregate.function().name();
    String name = function + (aggregate.distinct() ? "_distinct_" : "_");
    String call = function + (aggregate.distinct() ? "(DISTINCT " : "(");
    return switch (aggregate.function()) {
      case COUNT, SUM, MIN, MAX ->
          value(aggregate.args().get(0))
              .map(arg -> new Written(name + arg.name(), call + arg.sql() + ")"));
      default -> Optional.empty();
    };
  }

  private Optional<Written> time(Expr expr) {
    if (!(expr instanceof Call call)) {
      return Optional.empty();
    }
    if (call.operator() instanceof Operator.Truncate truncate) {
      return truncated(truncate.unit(), call.arg(0));
    }
    if (!call.is(Builtin.TO_LOCAL)) {
      return Optional.empty();
    }
    // In any view zone but UTC, from_utc_timestamp adds that zone's offset too.
    ZoneId zone = InstantBucket.zoneOf(call);
    String local =
        view.zone().normalized().equals(ZoneOffset.UTC)
            ? "from_utc_timestamp(%s, '" + zone.getId() + "')"
            : "(%s AT TIME ZONE '"
                + (zone instanceof ZoneOffset east
                    ? ZoneOffset.ofTotalSeconds(-east.getTotalSeconds())
                    : zone)
                + "')";
    return value(call.arg(0)).map(time -> new Written(time.name(), local.formatted(time.sql())));
  }

  /** A definition truncates on the view's clock, whose hours need not be those of the bucket. */
  private Optional<Written> instantBucket(InstantBucket bucket) {
    boolean aligned = bucket.alignedSince(view.zone()).isPresent();
    return truncated(aligned ? bucket.unit() : DateUnit.MINUTE, bucket.instant());
  }

  private Optional<Written> truncated(DateUnit unit, Expr time) {
    return value(time)
        .map(
            written ->
                new Written(
                    written.name() + "_" + unit.sqlName(),
                    "date_trunc('" + unit.sqlName() + "', " + written.sql() + ")"));
  }

  private Written column(SourceColumn column) {
    // The view's name sets its joins apart from those of the view under it.
    List<String> path = column.path().stream().dropWhile((view.name() + ":")::equals).toList();
    List<String> table = path.isEmpty() ? List.of("source") : path;
    List<String> names = MoreLists.concat(table, List.of(column.name()));
    return new Written(
        String.join("_", names), names.stream().map(DefinitionSql::quoted).collect(joining(".")));
  }

  static String ofSource(String name) {
    return "source." + quoted(name);
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}

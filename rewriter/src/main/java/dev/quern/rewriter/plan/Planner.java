package dev.quern.rewriter.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Argument;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.ParameterizedSql;
import dev.quern.rewriter.syntax.ParsedSql;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.sql.Language;
import dev.quern.sql.SqlLimits;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelRoot;
import org.jspecify.annotations.Nullable;

/** Plans queries over metric views. Safe for concurrent use. */
public final class Planner {

  /** Applies policies even for a caller that has not named a viewer. */
  private static final Identity NOBODY = Identity.unverified("anonymous");

  private final TreeCache trees = new TreeCache();
  private final BoundViewCache boundViews = new BoundViewCache();
  private final SqlLimits limits;

  public Planner(SqlLimits limits) {
    this.limits = limits;
  }

  /**
   * Plans one SELECT, or EXPLAIN of one.
   *
   * @param parameters values of the classes that {@link DataType.Kind} names; text is typed by use
   * @param zone applies to the query's own expressions; definitions have their view's
   */
  public Plan plan(
      String sql,
      List<? extends @Nullable Object> parameters,
      Views views,
      Instant now,
      ZoneId zone) {
    return plan(sql, parameters, ParameterSettings.NONE, views, now, zone);
  }

  /**
   * Does the same with settings for the parameters of views that the statement gives no argument.
   */
  public Plan plan(
      String sql,
      List<? extends @Nullable Object> parameters,
      ParameterSettings settings,
      Views views,
      Instant now,
      ZoneId zone) {
    List<Literal> values = new ArrayList<>();
    parameters.forEach(value -> values.add(ParameterLiterals.literal(value)));
    return planWith(sql, values, settings, views, now, zone);
  }

  /**
   * Types a statement before its parameters have values.
   *
   * @param declared {@link DataType#UNKNOWN} for a parameter that its use is to type
   */
  public StatementSignature describe(
      String sql, List<DataType> declared, Views views, Instant now, ZoneId zone) {
    List<UnboundParameter> open = declared.stream().map(UnboundParameter::new).toList();
    Plan plan =
        planWith(
            sql, open.stream().map(UnboundParameter::placeholder).toList(), null, views, now, zone);
    return new StatementSignature(
        open.stream().map(UnboundParameter::described).toList(), plan.columns(), plan.isExplain());
  }

  /** Plans a statement whose parameters have no values, to learn what it asks. It cannot be run. */
  public Plan planUnbound(String sql, int parameters, Views views, Instant now, ZoneId zone) {
    return planWith(sql, UnboundParameter.placeholders(parameters), null, views, now, zone);
  }

  /** With no {@code settings} the parameters of views stay open, which changes no type. */
  private Plan planWith(
      String sql,
      List<Literal> values,
      @Nullable ParameterSettings settings,
      Views given,
      Instant now,
      ZoneId zone) {
    Views views = given.viewer().isPresent() ? given : given.seenBy(NOBODY);
    try {
      ParameterizedSql statement = new ParameterizedSql(sql, Language.QUERY, values, limits);
      ViewTables tables = new ViewTables(views);
      Optional<TreeCache.Tree> known = trees.find(statement, tables);
      try {
        return bind(
            known.orElseGet(() -> trees.convert(statement, tables)),
            statement,
            settings,
            tables,
            now,
            zone);
      } catch (QuernException e) {
        if (known.isEmpty()) {
          throw e;
        }
        // The cached tree's positions belong to another text, so the error is raised afresh.
        return bind(trees.convert(statement, tables), statement, settings, tables, now, zone);
      }
    } catch (StackOverflowError e) {
      throw new QuernException(ErrorCode.LIMIT_EXCEEDED, "The query nests too deeply", e);
    }
  }

  private Plan bind(
      TreeCache.Tree tree,
      ParameterizedSql statement,
      @Nullable ParameterSettings settings,
      ViewTables tables,
      Instant now,
      ZoneId zone) {
    Views views = tables.views();
    ParsedSql parsed = tree.parsed();
    Supplier<Stream<MetricView>> viewsRead =
        () -> parsed.tables().values().stream().flatMap(name -> tables.find(name).stream());
    MetricQueries metricQueries = new MetricQueries(now, viewsRead);
    Binder binder =
        new Binder(
            parsed.constants().in(statement),
            SqlEnvironment.ofQuery(zone, now)
                .withViewer(views.viewer().orElseThrow(), metricQueries::noteClockRead));
    var arguments =
        new ViewArguments(
            binder, requireNonNullElse(settings, ParameterSettings.NONE), metricQueries::bindClock);
    Function<String, StepResult> scans =
        key -> {
          MetricView view = tables.find(requireNonNull(parsed.tables().get(key))).orElseThrow();
          List<Argument> given = parsed.arguments().getOrDefault(key, List.of());
          if (settings == null) {
            arguments.match(view, given);
            return metricQueries.rowsOf(view);
          }
          return metricQueries.rowsOf(boundViews.bind(view, arguments.valuesFor(view, given)));
        };
    Set<String> notices = new LinkedHashSet<>();
    Relation body;
    try {
      if (settings != null && !settings.values().isEmpty()) {
        settings.requireKnown(viewsRead.get().toList(), views);
      }
      body = new TreeConverter(binder, scans, metricQueries, notices::add).result(tree.root());
      notices.addAll(metricQueries.checkWindows());
    } catch (QuernException e) {
      throw e.at(
          e instanceof MeasureUse.Unevaluated use
              ? parsed.firstMention(use.measure)
              : new Position(1, 1));
    }

    return new Plan(
        columns(tree.root(), body),
        body,
        metricQueries.all(),
        List.copyOf(notices),
        parsed.isExplain(),
        now,
        !metricQueries.hasReadClock(),
        arguments.settingsUsed());
  }

  static List<Column> columns(RelRoot tree, Relation body) {
    List<String> names = tree.validatedRowType.getFieldNames();
    List<DataType> types = body.types();
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Column(names.get(i), types.get(i)))
        .toList();
  }
}

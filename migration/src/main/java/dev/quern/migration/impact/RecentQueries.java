package dev.quern.migration.impact;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.quern.history.HistoryEntry;
import dev.quern.migration.PolicyFreeViews;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.sql.Language;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlParser.NameContext;
import dev.quern.sql.SqlText;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans recent statements again to learn what they use. Policies are set aside, and nothing is run.
 */
final class RecentQueries {

  private final Planner planner;
  private final Instant now;
  private final List<MetricView> served;
  private final Map<String, List<HistoryEntry>> bySql;
  private long unchecked;

  /** Keeps only the entries that read one of the {@code changed} views. */
  RecentQueries(
      Planner planner,
      Instant now,
      List<MetricView> served,
      List<HistoryEntry> entries,
      Set<String> changed) {
    this.planner = planner;
    this.now = now;
    this.served = served;
    this.bySql =
        entries.stream()
            .filter(entry -> changed.stream().anyMatch(view -> reads(entry, view)))
            .collect(groupingBy(HistoryEntry::sql, LinkedHashMap::new, toList()));
    Views present = PolicyFreeViews.of(served);
    List<String> unplannable =
        bySql.keySet().stream().filter(sql -> failure(sql, present).isPresent()).toList();
    for (String sql : unplannable) {
      unchecked += requireNonNull(bySql.remove(sql)).size();
    }
  }

  long unchecked() {
    return unchecked;
  }

  /** A statement uses a column if it cannot be planned without it. */
  Impact.Use use(String viewName, @Nullable String column) {
    Stream<List<HistoryEntry>> statements =
        bySql.values().stream().filter(runs -> reads(runs.get(0), viewName));
    if (column != null) {
      Views without =
          PolicyFreeViews.keeping(
              served, (view, name) -> !view.name().equals(viewName) || !name.equals(column));
      Predicate<String> needsColumn =
          sql -> names(sql, column) && failure(sql, without).isPresent();
      statements = statements.filter(runs -> needsColumn.test(runs.get(0).sql()));
    }
    return Impact.Use.of(statements.flatMap(List::stream));
  }

  List<Impact.Breakage> brokenBy(List<MetricView> edited) {
    Views next = PolicyFreeViews.of(edited);
    ListMultimap<String, HistoryEntry> byError = LinkedListMultimap.create();
    bySql.forEach((sql, runs) -> failure(sql, next).ifPresent(why -> byError.putAll(why, runs)));
    List<Impact.Breakage> broken = new ArrayList<>();
    for (String error : byError.keySet()) {
      List<HistoryEntry> runs = byError.get(error);
      broken.add(new Impact.Breakage(error, runs.get(0).sql(), Impact.Use.of(runs.stream())));
    }
    return broken;
  }

  /** Every statement that is kept has been planned, so it parses. */
  private static boolean names(String sql, String column) {
    return ParseTrees.findAll(SqlText.of(sql, Language.QUERY).query(), NameContext.class).stream()
        .anyMatch(name -> Quoting.name(name).equalsIgnoreCase(column));
  }

  private Optional<String> failure(String sql, Views views) {
    try {
      int parameters =
          SqlText.of(sql, Language.QUERY).parameters().values().stream().reduce(0, Math::max);
      planner.describe(
          sql, Collections.nCopies(parameters, DataType.UNKNOWN), views, now, ZoneOffset.UTC);
      return Optional.empty();
    } catch (QuernException failure) {
      return Optional.of(failure.getMessage());
    }
  }

  private static boolean reads(HistoryEntry entry, String view) {
    return entry.routes().stream()
        .anyMatch(
            route -> view.equalsIgnoreCase(route.view()) || view.equalsIgnoreCase(route.partOf()));
  }
}

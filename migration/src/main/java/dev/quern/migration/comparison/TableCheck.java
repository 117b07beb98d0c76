package dev.quern.migration.comparison;

import dev.quern.migration.conversion.Conversion;
import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Retry;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.model.text.TextReader;
import dev.quern.model.yaml.TextFile;
import dev.quern.rewriter.measure.PublishedRollup;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import dev.quern.rewriter.view.Views;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a view with a table that it is to replace. The admin who asks must be allowed to see all
 * of both.
 */
public record TableCheck(
    Path dir,
    ServedViews served,
    Catalog catalog,
    Planner planner,
    TableVerifier verifier,
    Clock clock) {
  private static final int ATTEMPTS = 4;
  private static final Pattern OWN_TABLE = Pattern.compile("[pq][0-9a-f]{8,}_[0-9a-f_]{8,}");

  /** Runs a comparison on the views that are served, and again if they prove out of date. */
  public interface ServedViews {
    TableVerdict apply(Function<Views, TableVerdict> comparison);
  }

  /**
   * What to compare.
   *
   * @param query a query to compare instead of the view; null for the project's replacement query,
   *     if it has one
   * @param where a condition on the rows to compare; empty for all rows
   */
  public record Request(
      String view,
      String table,
      @Nullable String query,
      Map<String, String> map,
      List<String> ignore,
      String where,
      TableVerifier.Rules rules) {}

  /** The verdict, with the project's file whose query was compared, if there was one. */
  public record Result(TableVerdict comparison, @Nullable String queryFile) {}

  public Result run(Request request, Identity admin) {
    String fault = "'" + request.table() + "' is not a table's name";
    TableName table =
        DefinitionNames.table(request.table().replace('"', '`'))
            .orElseThrow(() -> new QuernException(ErrorCode.INVALID_REQUEST, fault));
    Optional<Path> file =
        request.query() == null
            ? replacingQuery("replacements", table).or(() -> replacingQuery("queries", table))
            : Optional.empty();
    String query = file.map(TableCheck::read).orElse(request.query());
    String fileName = file.map(found -> dir.relativize(found).toString()).orElse(null);
    try {
      Function<Views, TableVerdict> comparison =
          views -> compare(views, request, table, query, admin);
      return new Result(
          Retry.onSourceChange(ATTEMPTS, attempt -> served.apply(comparison)), fileName);
    } catch (QuernException failure) {
      throw fileName == null
          ? failure
          : new QuernException(
              failure.code(), "comparing with " + fileName + ": " + failure.getMessage(), failure);
    }
  }

  private TableVerdict compare(
      Views views, Request request, TableName table, @Nullable String query, Identity admin) {
    requireFullAccess(views.get(request.view()), admin);
    requireReadable(table, views, admin);
    Views seen = views.seenBy(admin);
    MetricView view = seen.get(request.view());
    List<Column> columns = catalog.columns(table).orElseThrow(() -> unknown(table));
    var matcher = new ColumnMatcher(table, columns, request.map(), request.ignore());
    var planning =
        new ComparisonPlanner(planner, seen, view, matcher, request.where(), clock.instant());
    ComparisonPlan plan = query == null ? planning.ofView() : planning.ofQuery(query);
    plan.queries()
        .forEach(part -> requireFullAccess(views.get(part.subject().view().name()), admin));
    return verifier.verify(view, plan, request.rules());
  }

  private static void requireFullAccess(MetricView view, Identity admin) {
    if (!Policies.hideNothingFrom(view, admin)) {
      throw new QuernException(
          ErrorCode.FORBIDDEN,
          "the policies of view %s keep rows, columns or values from %s; compare as an admin who has the roles to see all of it"
              .formatted(view.name(), admin.name()));
    }
  }

  /**
   * Refuses a table that a guarded view reads or writes. A table can be qualified in several ways,
   * so only the last part of its name is compared.
   */
  private static void requireReadable(TableName table, Views views, Identity admin) {
    String name = table.lastPart();
    if (OWN_TABLE.matcher(name).matches()) {
      throw new QuernException(ErrorCode.FORBIDDEN, table + " is one of Quern's own tables");
    }
    for (MetricView view : views.all()) {
      List<String> related = new ArrayList<>();
      view.tables().keySet().forEach(source -> related.add(source.lastPart()));
      for (MetricView star : view.ownStars()) {
        PublishedRollup.publishedBy(star)
            .forEach(it -> related.add(it.publishing().target().lastPart()));
        star.declarations().forEach(declared -> related.add(declared.definition().name().text()));
      }
      if (related.stream().anyMatch(name::equalsIgnoreCase)) {
        requireFullAccess(view, admin);
      }
    }
  }

  /** The name is matched against a listing, and never becomes a path. */
  private Optional<Path> replacingQuery(String folderName, TableName table) {
    Path folder = dir.resolve(folderName);
    if (!Files.isDirectory(folder)) {
      return Optional.empty();
    }
    try (Stream<Path> listing = Files.list(folder)) {
      List<Path> files = listing.sorted().toList();
      List<String> drafted = Conversion.namesFor(table);
      String joined = String.join("_", table.parts());
      return Stream.of(table.toString(), joined, drafted.get(1), table.lastPart(), drafted.get(0))
          .map(name -> name + ".sql")
          .flatMap(
              name -> files.stream().filter(it -> name.equalsIgnoreCase(it.toFile().getName())))
          .findFirst();
    } catch (IOException failure) {
      throw unreadable(folder, failure);
    }
  }

  private static String read(Path file) {
    try {
      return TextReader.readString(file);
    } catch (IOException failure) {
      throw unreadable(file, failure);
    }
  }

  private static QuernException unreadable(Path path, IOException cause) {
    return new QuernException(
        ErrorCode.INVALID_DEFINITION,
        "cannot read " + path.getFileName() + ": " + TextFile.reason(cause),
        cause);
  }

  private QuernException unknown(TableName table) {
    List<String> near = catalog.tablesNear(table).stream().map(TableName::toString).toList();
    return new QuernException(
        ErrorCode.UNKNOWN_TABLE,
        "table " + table + " does not exist" + Suggestions.didYouMean(table.toString(), near));
  }
}

package dev.quern.connector.pgcatalog;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.contents.CatalogRow;
import dev.quern.bi.catalog.contents.ViewInfo;
import dev.quern.bi.session.KnownSettings;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.bi.type.TextOutput;
import dev.quern.model.error.Cancellation;
import dev.quern.model.table.DataType;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A catalog in which everyone sees two views, and Ana one more. */
final class Library implements CatalogContents, AutoCloseable {
  record Reader(String name) implements Account {
    @Override
    public Account actingFor(String viewer) {
      return new Reader(viewer);
    }
  }

  /** The columns as {@code name type}, and each row's values with bars between them. */
  record Answer(List<String> columns, List<String> rows) {}

  private static final ViewInfo LOANS =
      new ViewInfo(
          "loans",
          "Books lent",
          List.of(
              field("Branch Name", DataType.TEXT, false, "Where it's kept"),
              field("day", DataType.DATE, false, null),
              field("fees", DataType.decimal(12, 2), true, "In euros")),
          List.of(
              new ViewInfo.Parameter("since", PgType.DATE, null),
              new ViewInfo.Parameter("fine", PgType.INT4, "2")));
  private static final ViewInfo STOCK =
      new ViewInfo(
          "Shelf Stock", null, List.of(field("copies", DataType.BIGINT, true, null)), List.of());
  private static final ViewInfo SALARIES =
      new ViewInfo(
          "salaries", "Secret", List.of(field("pay", DataType.DOUBLE, true, "Secret")), List.of());

  final PgCatalog catalog;

  Library(Duration timeout) {
    catalog = new PgCatalog(this, timeout);
  }

  static Query query(String user, String sql, Parameter... parameters) {
    return new Query(
        SqlText.of(sql, Language.QUERY),
        List.of(parameters),
        new Caller(
            new Reader(user),
            user,
            7,
            ZoneId.of("Asia/Tokyo"),
            KnownSettings.defaults(),
            Map.of()));
  }

  List<String> rows(String sql) {
    return answer(query("bo", sql), new Cancellation()).rows();
  }

  Answer answer(Query query, Cancellation cancellation) {
    var answer = new Answer(new ArrayList<>(), new ArrayList<>());
    catalog.run(
        query,
        new ResultSink() {
          @Override
          public void start(List<ResultColumn> columns, List<String> notices) {
            columns.forEach(
                column -> answer.columns().add(column.name() + " " + column.type().pgName()));
          }

          @Override
          public void accept(@Nullable Object[] row) {
            answer
                .rows()
                .add(
                    Arrays.stream(row)
                        .map(value -> value == null ? "" : TextOutput.of(value, ZoneOffset.UTC))
                        .collect(Collectors.joining("|")));
          }
        },
        cancellation);
    return answer;
  }

  @Override
  public List<ViewInfo> views(Account account) {
    return account.name().equals("ana") ? List.of(LOANS, STOCK, SALARIES) : List.of(LOANS, STOCK);
  }

  @Override
  public List<CatalogRow> materializations(Account account) {
    return List.of(
        CatalogRow.of("view_name", "loans")
            .and("name", "daily")
            .and("origin", "declared")
            .and("state", "fresh")
            .and("dimensions", List.of("a \"b\", 'c' [d] \\", "NULL", ""))
            .and("measures", List.of())
            .and("row_count", 1)
            .and("bytes", 2)
            .and("hits", 3)
            .and("as_of", Instant.parse("2024-01-01T20:00:00Z"))
            .and("pinned", false));
  }

  @Override
  public List<CatalogRow> refreshes(Account account) {
    return List.of();
  }

  @Override
  public List<CatalogRow> queries(Account account) {
    return List.of(
        CatalogRow.of("id", 1)
            .and("started_at", Instant.EPOCH)
            .and("user_name", account.name())
            .and("sql", "SELECT 'by " + account.name() + "'"));
  }

  @Override
  public void close() {
    catalog.close();
  }

  private static ViewInfo.Field field(
      String name, DataType type, boolean isMeasure, @Nullable String comment) {
    return new ViewInfo.Field(ResultColumn.of(name, type), isMeasure, null, comment);
  }
}

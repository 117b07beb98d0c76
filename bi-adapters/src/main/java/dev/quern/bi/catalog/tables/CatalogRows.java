package dev.quern.bi.catalog.tables;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.contents.MaterializationInfo;
import dev.quern.bi.catalog.contents.QueryInfo;
import dev.quern.bi.catalog.contents.RefreshInfo;
import dev.quern.bi.catalog.contents.ViewInfo;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Produces the rows of every system table for one statement. */
public record CatalogRows(CatalogSnapshot snapshot, Caller caller, CatalogContents contents) {
  public List<CatalogRow> of(SystemTable relation) {
    Stream<CatalogRow> rows =
        switch (relation.schema()) {
          case SystemTable.PG_CATALOG -> new PgCatalogRows(snapshot, caller).of(relation.name());
          case SystemTable.INFORMATION_SCHEMA ->
              new InformationSchemaRows(snapshot).of(relation.name());
          default -> own(relation);
        };
    return rows.toList();
  }

  private Stream<CatalogRow> own(SystemTable table) {
    Account account = caller.account();
    return switch (table.name()) {
      case "names" -> snapshot.names().rows(table);
      case "comments" ->
          new PgCatalogRows(snapshot, caller)
              .of("pg_description")
              .map(
                  row ->
                      CatalogRow.inOrder(
                          table, row.get("objoid"), row.get("objsubid"), row.get("description")));
      case "columns" -> snapshot.views().stream().flatMap(view -> columns(table, view));
      case "materializations" ->
          contents.materializations(account).stream().map(it -> row(table, it));
      case "refreshes" -> contents.refreshes(account).stream().map(it -> row(table, it));
      case "query_history" -> contents.queries(account).stream().map(it -> row(table, it));
      default -> throw new IllegalArgumentException(table.fullName());
    };
  }

  private static CatalogRow row(SystemTable table, MaterializationInfo it) {
    return CatalogRow.inOrder(
        table,
        it.view(),
        it.name(),
        it.origin(),
        it.status().state(),
        it.columns().dimensions(),
        it.columns().measures(),
        it.stats().rows(),
        it.stats().bytes(),
        it.stats().hits(),
        it.status().asOf(),
        it.pinned(),
        it.status().failure());
  }

  private static CatalogRow row(SystemTable table, RefreshInfo it) {
    return CatalogRow.inOrder(
        table,
        it.view(),
        it.materialization(),
        it.startedAt(),
        it.strategy(),
        it.reason(),
        millis(it.duration()),
        it.sourceRowsRead(),
        it.failure());
  }

  private static CatalogRow row(SystemTable table, QueryInfo it) {
    return CatalogRow.inOrder(
        table,
        it.id(),
        it.startedAt(),
        it.user(),
        it.sql(),
        it.routes().views(),
        it.routes().kinds(),
        it.routes().materializations(),
        millis(it.outcome().duration()),
        it.outcome().rows(),
        it.outcome().cached(),
        it.outcome().error());
  }

  private static Stream<CatalogRow> columns(SystemTable table, ViewInfo view) {
    return IntStream.range(0, view.fields().size())
        .mapToObj(
            index -> {
              ViewInfo.Field field = view.fields().get(index);
              return CatalogRow.inOrder(
                  table,
                  view.name(),
                  field.column().name(),
                  index + 1,
                  field.isMeasure() ? "measure" : "dimension",
                  SystemType.of(field.column().type()).sqlName(),
                  field.displayName(),
                  field.comment());
            });
  }

  private static double millis(Duration duration) {
    return duration.toNanos() / 1e6;
  }
}

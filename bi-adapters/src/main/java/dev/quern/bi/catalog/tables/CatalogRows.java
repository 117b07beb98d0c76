package dev.quern.bi.catalog.tables;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.contents.ShownView;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of every relation for one statement. */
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
                      CatalogRow.across(
                          table, row.get("objoid"), row.get("objsubid"), row.get("description")));
      case "columns" -> snapshot.views().stream().flatMap(view -> columns(table, view));
      case "materializations" ->
          contents.materializations(account).stream()
              .map(
                  it ->
                      CatalogRow.across(
                          table,
                          it.view(),
                          it.name(),
                          it.origin(),
                          it.state(),
                          it.dimensions(),
                          it.measures(),
                          it.rows(),
                          it.bytes(),
                          it.hits(),
                          it.asOf(),
                          it.pinned(),
                          it.failure()));
      case "refreshes" ->
          contents.refreshes(account).stream()
              .map(
                  it ->
                      CatalogRow.across(
                          table,
                          it.view(),
                          it.materialization(),
                          it.startedAt(),
                          it.strategy(),
                          it.reason(),
                          millis(it.duration()),
                          it.sourceRowsRead(),
                          it.failure()));
      case "query_history" ->
          contents.queries(account).stream()
              .map(
                  it ->
                      CatalogRow.across(
                          table,
                          it.id(),
                          it.startedAt(),
                          it.user(),
                          it.sql(),
                          it.views(),
                          it.routes(),
                          it.materializations(),
                          millis(it.duration()),
                          it.rows(),
                          it.cached(),
                          it.error()));
      default -> throw new IllegalArgumentException(table.fullName());
    };
  }

  private static Stream<CatalogRow> columns(SystemTable table, ShownView view) {
    return IntStream.range(0, view.fields().size())
        .mapToObj(
            index -> {
              ShownView.Field field = view.fields().get(index);
              return CatalogRow.across(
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

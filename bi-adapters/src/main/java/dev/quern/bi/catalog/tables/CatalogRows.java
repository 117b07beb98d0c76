package dev.quern.bi.catalog.tables;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.contents.CatalogRow;
import dev.quern.bi.catalog.contents.ViewInfo;
import java.util.ArrayList;
import java.util.List;

/** Produces the rows of every system table for one statement. */
public record CatalogRows(CatalogSnapshot snapshot, Caller caller, CatalogContents contents) {
  public List<CatalogRow> of(SystemTable table) {
    String name = table.name();
    return switch (table.schema()) {
      case SystemTable.PG_CATALOG -> new PgCatalogRows(snapshot, caller).of(name).toList();
      case SystemTable.INFORMATION_SCHEMA -> new InformationSchemaRows(snapshot).of(name).toList();
      default -> own(name);
    };
  }

  private List<CatalogRow> own(String table) {
    return switch (table) {
      case "names" -> snapshot.names().rows();
      case "comments" ->
          new PgCatalogRows(snapshot, caller)
              .of("pg_description")
              .map(CatalogRows::comment)
              .toList();
      case "columns" -> snapshot.views().stream().flatMap(view -> columns(view).stream()).toList();
      case "parameters" ->
          snapshot.views().stream().flatMap(view -> parameters(view).stream()).toList();
      case "materializations" -> contents.materializations(caller.account());
      case "refreshes" -> contents.refreshes(caller.account());
      case "query_history" -> contents.queries(caller.account());
      default -> throw new IllegalArgumentException(table);
    };
  }

  private static CatalogRow comment(CatalogRow description) {
    return CatalogRow.of("#object", description.get("objoid"))
        .and("#part", description.get("objsubid"))
        .and("#text", description.get("description"));
  }

  private static List<CatalogRow> parameters(ViewInfo view) {
    List<CatalogRow> rows = new ArrayList<>();
    for (ViewInfo.Parameter parameter : view.parameters()) {
      rows.add(
          CatalogRow.of("view_name", view.name())
              .and("parameter_name", parameter.name())
              .and("position", rows.size() + 1)
              .and("data_type", SystemType.of(parameter.type()).sqlName())
              .and("default_value", parameter.defaultValue()));
    }
    return rows;
  }

  private static List<CatalogRow> columns(ViewInfo view) {
    List<CatalogRow> rows = new ArrayList<>();
    for (ViewInfo.Field field : view.fields()) {
      rows.add(
          CatalogRow.of("view_name", view.name())
              .and("column_name", field.column().name())
              .and("position", rows.size() + 1)
              .and("kind", field.isMeasure() ? "measure" : "dimension")
              .and("data_type", SystemType.of(field.column().type()).sqlName())
              .and("display_name", field.displayName())
              .and("comment", field.comment()));
    }
    return rows;
  }
}

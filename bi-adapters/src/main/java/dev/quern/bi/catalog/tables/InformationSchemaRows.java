package dev.quern.bi.catalog.tables;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.catalog.contents.CatalogRow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of {@code information_schema}. */
record InformationSchemaRows(CatalogSnapshot snapshot) {
  Stream<CatalogRow> of(String relation) {
    Stream<ListedTable> tables = snapshot.tables().stream();
    return switch (relation) {
      case "schemata" ->
          CatalogSnapshot.SCHEMAS.keySet().stream()
              .map(
                  name ->
                      CatalogRow.of("catalog_name", Caller.DATABASE)
                          .and("schema_name", name)
                          .and("schema_owner", CatalogSnapshot.OWNER_NAME));
      case "tables" ->
          tables.map(
              table ->
                  about(table)
                      .and("table_type", table.isView() ? "VIEW" : "BASE TABLE")
                      .and("is_insertable_into", "NO")
                      .and("is_typed", "NO"));
      case "views" ->
          tables
              .filter(ListedTable::isView)
              .map(
                  table ->
                      about(table)
                          .and("view_definition", CatalogSnapshot.DEFINITION)
                          .and("check_option", "NONE")
                          .and("is_updatable", "NO")
                          .and("is_insertable_into", "NO"));
      case "columns" ->
          tables.flatMap(table -> table.attributes().stream().map(each -> column(table, each)));
      case "table_privileges", "role_table_grants" -> tables.map(this::grant);
      case "column_privileges" ->
          tables.flatMap(
              table ->
                  table.attributes().stream()
                      .map(each -> grant(table).and("column_name", each.name())));
      case "character_sets" ->
          Stream.of(
              CatalogRow.of("character_set_name", "UTF8")
                  .and("character_repertoire", "UCS")
                  .and("form_of_use", "UTF8")
                  .and("default_collate_catalog", Caller.DATABASE));
      default -> Stream.empty();
    };
  }

  private static CatalogRow about(ListedTable table) {
    return CatalogRow.of("table_catalog", Caller.DATABASE)
        .and("table_schema", table.schema())
        .and("table_name", table.name());
  }

  private CatalogRow grant(ListedTable table) {
    return about(table)
        .and("grantor", CatalogSnapshot.OWNER_NAME)
        .and("grantee", snapshot.user())
        .and("privilege_type", "SELECT")
        .and("is_grantable", "NO")
        .and("with_hierarchy", "YES");
  }

  private static CatalogRow column(ListedTable table, ListedTable.Attribute attribute) {
    SystemType type = attribute.type();
    CatalogRow row =
        about(table)
            .and("column_name", attribute.name())
            .and("ordinal_position", attribute.number())
            .and("is_nullable", "YES")
            .and("data_type", type.isArray() ? "ARRAY" : type.sqlName())
            .and("udt_catalog", Caller.DATABASE)
            .and("udt_schema", SystemTable.PG_CATALOG)
            .and("udt_name", type.name())
            .and("dtd_identifier", attribute.number())
            .and("is_self_referencing", "NO")
            .and("is_identity", "NO")
            .and("identity_cycle", "NO")
            .and("is_generated", "NEVER")
            .and("is_updatable", "NO");
    int digits = attribute.modifier() - 4;
    return switch (type.wireType()) {
      case INT2, INT4, INT8 -> number(row, 2, 8 * type.length(), 0);
      case FLOAT4 -> number(row, 2, 24, null);
      case FLOAT8 -> number(row, 2, 53, null);
      case NUMERIC ->
          digits < 0 ? number(row, 10, null, null) : number(row, 10, digits >> 16, digits & 0xFFFF);
      case DATE -> row.and("datetime_precision", 0);
      case TIMESTAMP, TIMESTAMPTZ, INTERVAL -> row.and("datetime_precision", 6);
      case TEXT, VARCHAR -> row.and("character_octet_length", 1 << 30);
      default -> row;
    };
  }

  private static CatalogRow number(
      CatalogRow row, int radix, @Nullable Integer precision, @Nullable Integer scale) {
    return row.and("numeric_precision_radix", radix)
        .and("numeric_precision", precision)
        .and("numeric_scale", scale);
  }
}

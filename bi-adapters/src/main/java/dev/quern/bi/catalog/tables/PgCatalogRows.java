package dev.quern.bi.catalog.tables;

import static dev.quern.bi.catalog.tables.CatalogSnapshot.OWNER;
import static dev.quern.bi.catalog.tables.CatalogSnapshot.OWNER_NAME;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.catalog.contents.CatalogRow;
import dev.quern.bi.type.PgType;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The rows of {@code pg_catalog}. What Quern has none of, such as indexes, is empty. */
record PgCatalogRows(CatalogSnapshot snapshot, Caller caller) {
  private static final int CATALOG = 11;
  private static final int TABLESPACE = 1663;
  private static final int PG_CLASS = 1259;
  private static final int HEAP = 2;
  private static final int INTERNAL_LANGUAGE = 12;

  Stream<CatalogRow> of(String relation) {
    Stream<ListedTable> tables = snapshot.tables().stream();
    return switch (relation) {
      case "pg_class" -> tables.map(PgCatalogRows::pgClass);
      case "pg_attribute" ->
          tables.flatMap(table -> table.attributes().stream().map(each -> attribute(table, each)));
      case "pg_description" -> tables.flatMap(PgCatalogRows::descriptions);
      case "pg_tables" -> tables.filter(table -> !table.isView()).map(PgCatalogRows::table);
      case "pg_views" -> tables.filter(ListedTable::isView).map(PgCatalogRows::view);
      case "pg_type" -> SystemType.ALL.stream().map(PgCatalogRows::type);
      case "pg_proc" -> each(CatalogSnapshot.FUNCTIONS, PgCatalogRows::function);
      case "pg_namespace" -> each(CatalogSnapshot.SCHEMAS, PgCatalogRows::namespace);
      case "pg_roles" -> each(snapshot.roles(), this::role);
      case "pg_user" ->
          each(
              snapshot.roles(), (name, oid) -> CatalogRow.of("usesysid", oid).and("usename", name));
      case "pg_settings" -> each(caller.settings(), PgCatalogRows::setting);
      case "pg_database" -> Stream.of(database());
      case "pg_tablespace" ->
          Stream.of(
              CatalogRow.of("oid", TABLESPACE).and("spcname", "pg_default").and("spcowner", OWNER));
      case "pg_am" ->
          Stream.of(CatalogRow.of("oid", HEAP).and("amname", "heap").and("amtype", "t"));
      case "pg_language" ->
          Stream.of(
              CatalogRow.of("oid", INTERNAL_LANGUAGE)
                  .and("lanname", "internal")
                  .and("lanowner", OWNER));
      case "pg_collation" ->
          Stream.of(
              CatalogRow.of("oid", 100)
                  .and("collname", "default")
                  .and("collnamespace", CATALOG)
                  .and("collowner", OWNER)
                  .and("collprovider", "d")
                  .and("collisdeterministic", true)
                  .and("collencoding", -1));
      case "pg_timezone_names" ->
          ZoneId.getAvailableZoneIds().stream().sorted().map(PgCatalogRows::zone);
      default -> Stream.empty();
    };
  }

  private static <V> Stream<CatalogRow> each(
      Map<String, V> entries, BiFunction<String, V, CatalogRow> row) {
    return entries.entrySet().stream().map(entry -> row.apply(entry.getKey(), entry.getValue()));
  }

  private static CatalogRow table(ListedTable table) {
    return CatalogRow.of("schemaname", table.schema())
        .and("tablename", table.name())
        .and("tableowner", OWNER_NAME);
  }

  private static CatalogRow view(ListedTable view) {
    return CatalogRow.of("schemaname", view.schema())
        .and("viewname", view.name())
        .and("viewowner", OWNER_NAME)
        .and("definition", CatalogSnapshot.DEFINITION);
  }

  private static CatalogRow namespace(String name, int oid) {
    return CatalogRow.of("oid", oid).and("nspname", name).and("nspowner", OWNER);
  }

  private CatalogRow role(String name, int oid) {
    return CatalogRow.of("oid", oid)
        .and("rolname", name)
        .and("rolinherit", true)
        .and("rolcanlogin", name.equals(snapshot.user()))
        .and("rolconnlimit", -1);
  }

  private static CatalogRow pgClass(ListedTable table) {
    return CatalogRow.of("oid", table.oid())
        .and("relname", table.name())
        .and("relnamespace", CatalogSnapshot.SCHEMAS.get(table.schema()))
        .and("relowner", OWNER)
        .and("relam", table.isView() ? 0 : HEAP)
        .and("reltuples", -1)
        .and("relpersistence", "p")
        .and("relkind", table.isView() ? "v" : "r")
        .and("relnatts", table.attributes().size())
        .and("relispopulated", true)
        .and("relreplident", table.isView() ? "n" : "d")
        .and("relacl", List.of("=r/" + OWNER_NAME));
  }

  private static CatalogRow attribute(ListedTable table, ListedTable.Attribute attribute) {
    SystemType type = attribute.type();
    return CatalogRow.of("attrelid", table.oid())
        .and("attname", attribute.name())
        .and("atttypid", type.oid())
        .and("attstattarget", -1)
        .and("attlen", type.length())
        .and("attnum", attribute.number())
        .and("attndims", type.isArray() ? 1 : 0)
        .and("attcacheoff", -1)
        .and("atttypmod", attribute.modifier())
        .and("attbyval", isByValue(type))
        .and("attalign", "i")
        .and("attstorage", storage(type))
        .and("attislocal", true)
        .and("attcollation", type.collation());
  }

  private static Stream<CatalogRow> descriptions(ListedTable table) {
    List<CatalogRow> rows = new ArrayList<>();
    rows.add(CatalogRow.of("objsubid", 0).and("description", table.comment()));
    for (ListedTable.Attribute each : table.attributes()) {
      rows.add(CatalogRow.of("objsubid", each.number()).and("description", each.comment()));
    }
    return rows.stream()
        .filter(row -> row.get("description") != null)
        .map(row -> row.and("objoid", table.oid()).and("classoid", PG_CLASS));
  }

  private static CatalogRow type(SystemType type) {
    SystemType element = type.element();
    return CatalogRow.of("oid", type.oid())
        .and("typname", type.name())
        .and("typnamespace", CATALOG)
        .and("typowner", OWNER)
        .and("typlen", type.length())
        .and("typbyval", isByValue(type))
        .and("typtype", type.category().equals("X") ? "p" : "b")
        .and("typcategory", type.category())
        .and("typisdefined", true)
        .and("typdelim", ",")
        .and("typelem", element == null ? 0 : element.oid())
        .and("typarray", type.arrayOid())
        .and("typinput", CatalogSnapshot.FUNCTIONS.get(type.function("in")))
        .and("typoutput", CatalogSnapshot.FUNCTIONS.get(type.function("out")))
        .and("typreceive", CatalogSnapshot.FUNCTIONS.get(type.function("recv")))
        .and("typsend", CatalogSnapshot.FUNCTIONS.get(type.function("send")))
        .and("typalign", "i")
        .and("typstorage", storage(type))
        .and("typtypmod", -1)
        .and("typcollation", type.collation());
  }

  /** Only the functions that types refer to are listed. Drivers recognize arrays by their names. */
  private static CatalogRow function(String name, int oid) {
    return CatalogRow.of("oid", oid)
        .and("proname", name)
        .and("pronamespace", CATALOG)
        .and("proowner", OWNER)
        .and("prolang", INTERNAL_LANGUAGE)
        .and("prokind", "f")
        .and("provolatile", "i")
        .and("proparallel", "s")
        .and("prorettype", PgType.UNKNOWN.oid())
        .and("prosrc", name);
  }

  private static CatalogRow setting(String name, String value) {
    return CatalogRow.of("name", name)
        .and("setting", value)
        .and("context", "user")
        .and("vartype", "string")
        .and("source", "session");
  }

  private static CatalogRow database() {
    return CatalogRow.of("oid", CatalogSnapshot.DATABASE)
        .and("datname", Caller.DATABASE)
        .and("datdba", OWNER)
        .and("encoding", 6)
        .and("datlocprovider", "c")
        .and("datallowconn", true)
        .and("datconnlimit", -1)
        .and("dattablespace", TABLESPACE)
        .and("datcollate", "C")
        .and("datctype", "C");
  }

  private static CatalogRow zone(String name) {
    ZonedDateTime now = ZonedDateTime.now(ZoneId.of(name));
    return CatalogRow.of("name", name)
        .and("abbrev", now.getOffset().getId())
        .and("utc_offset", now.getOffset().getTotalSeconds() + " seconds")
        .and("is_dst", now.getZone().getRules().isDaylightSavings(now.toInstant()));
  }

  private static boolean isByValue(SystemType type) {
    return type.length() > 0 && type.length() <= 8;
  }

  private static String storage(SystemType type) {
    return type.length() == -1 ? "x" : "p";
  }
}

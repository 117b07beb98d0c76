package dev.quern.bi.catalog.tables;

import dev.quern.bi.backend.Caller;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table of the catalog. */
public record SystemTable(String schema, String name, int oid, Map<String, SystemType> columns) {
  public static final String PG_CATALOG = "pg_catalog";
  public static final String INFORMATION_SCHEMA = "information_schema";
  static final String QUERN = "quern";
  private static final String INTERNAL = "internal";
  private static final Map<String, SystemTable> BY_NAME = load();

  /** Returns the tables that queries may name. */
  static List<SystemTable> all() {
    return BY_NAME.values().stream().filter(each -> !each.schema.equals(INTERNAL)).toList();
  }

  /** Finds a table by its name as a query writes it, with or without schema and database. */
  public static Optional<SystemTable> find(List<String> path) {
    int size = path.size();
    if (size > 3 || (size == 3 && !path.get(0).equals(Caller.DATABASE))) {
      return Optional.empty();
    }
    String schema = size == 1 ? PG_CATALOG : path.get(size - 2);
    return Optional.ofNullable(BY_NAME.get(schema + "." + path.get(size - 1)))
        .filter(found -> !found.schema.equals(INTERNAL));
  }

  /** Returns a table by its full name, even an internal one. */
  public static SystemTable named(String fullName) {
    return Objects.requireNonNull(BY_NAME.get(fullName), fullName);
  }

  public String fullName() {
    return schema + "." + name;
  }

  /** Returns whether its rows can change while the account and its views do not. */
  public boolean isVolatile() {
    return schema.equals(QUERN) || name.equals("pg_settings");
  }

  /**
   * Returns the value of a column that a row leaves out. PostgreSQL's own tables have few nulls.
   */
  public @Nullable Object blank(SystemType type) {
    if (!schema.equals(PG_CATALOG)) {
      return null;
    }
    return switch (type.name()) {
      case "bool" -> false;
      case "char" -> "";
      case "int2vector", "oidvector" -> List.of();
      case "int2", "int4", "float4", "oid", "xid", "regproc" -> 0;
      default -> null;
    };
  }

  private static Map<String, SystemTable> load() {
    Map<String, SystemTable> relations = new LinkedHashMap<>();
    for (String entry : CatalogFile.entries(SystemTable.class, "relations.txt")) {
      String[] parts = entry.split("\\.|:? ", 4);
      Map<String, SystemType> columns = new LinkedHashMap<>();
      for (String column : parts[3].split(", ", -1)) {
        String[] words = column.split(" ", -1);
        columns.put(words[0], SystemType.named(words.length > 1 ? words[1] : "name"));
      }
      var relation =
          new SystemTable(
              parts[0], parts[1], Integer.parseInt(parts[2]), Collections.unmodifiableMap(columns));
      relations.put(relation.fullName(), relation);
    }
    return relations;
  }
}

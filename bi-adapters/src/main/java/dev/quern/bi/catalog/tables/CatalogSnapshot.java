package dev.quern.bi.catalog.tables;

import dev.quern.bi.catalog.contents.ViewInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The objects that one user sees at one moment, and their oids. */
public final class CatalogSnapshot {
  /** {@code pg_get_viewdef} returns this. A real definition would show sources to every reader. */
  public static final String DEFINITION =
      "-- A Quern metric view. Read its measures with MEASURE().";

  static final int OWNER = 10;
  static final String OWNER_NAME = "quern";
  static final int USER = 16_000;
  static final int DATABASE = 16_001;
  static final Map<String, Integer> SCHEMAS =
      new TreeMap<>(
          Map.of(
              SystemTable.PG_CATALOG,
              11,
              ListedTable.PUBLIC,
              2200,
              SystemTable.INFORMATION_SCHEMA,
              13_000,
              SystemTable.QUERN,
              15_000));
  static final Map<String, Integer> FUNCTIONS = functions();

  /**
   * Objects off the search path have oids from 13,000 up to this; {@code pg_table_is_visible}
   * relies on it.
   */
  private static final int FIRST_VIEW = 16_384;

  private static final List<ListedTable> SYSTEM_TABLES =
      SystemTable.all().stream().map(ListedTable::of).toList();

  private final String user;
  private final List<ViewInfo> views;
  private final List<ListedTable> tables = new ArrayList<>(SYSTEM_TABLES);
  private final ObjectNames names;

  public CatalogSnapshot(String user, List<ViewInfo> views) {
    this.user = user;
    this.views = views;
    Set<Integer> taken = new HashSet<>();
    for (ViewInfo view : views) {
      // The oid derives from the name, since tools remember oids across edits and restarts.
      int oid = FIRST_VIEW + Math.floorMod(view.name().hashCode(), 1 << 30);
      while (!taken.add(oid)) {
        oid++;
      }
      tables.add(ListedTable.of(oid, view));
    }
    names = new ObjectNames(tables, roles());
  }

  public List<ViewInfo> views() {
    return views;
  }

  public ObjectNames names() {
    return names;
  }

  String user() {
    return user;
  }

  List<ListedTable> tables() {
    return tables;
  }

  /** Returns the role that owns everything, and the user. Other users are not shown. */
  Map<String, Integer> roles() {
    Map<String, Integer> roles = new TreeMap<>(Map.of(OWNER_NAME, OWNER));
    roles.putIfAbsent(user, USER);
    return roles;
  }

  private static Map<String, Integer> functions() {
    Map<String, Integer> oids = new LinkedHashMap<>();
    for (SystemType type : SystemType.ALL) {
      for (String job : List.of("in", "out", "recv", "send")) {
        oids.putIfAbsent(type.function(job), 8_000 + oids.size());
      }
    }
    return oids;
  }
}

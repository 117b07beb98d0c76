package dev.quern.bi.catalog.tables;

import dev.quern.bi.catalog.contents.CatalogRow;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Converts between oids and names for {@code regclass} and similar types. */
public final class ObjectNames {
  /** Matches the quotes and default qualifiers that are left out of a name when it is looked up. */
  public static final String IGNORED_PARTS = "^(\"?quern\"?\\.)?\"?(public|pg_catalog)\"?\\.|\"";

  private static final Pattern IGNORED_PARTS_PATTERN = Pattern.compile(IGNORED_PARTS);

  private record Key(String kind, String name) {}

  private record Id(String kind, long oid) {}

  private final Map<Key, Long> oids = new LinkedHashMap<>();
  private final Map<Id, String> shown = new HashMap<>();

  ObjectNames(List<ListedTable> tables, Map<String, Integer> roles) {
    tables.forEach(table -> add("regclass", table.printedName(), table.oid()));
    for (SystemType type : SystemType.ALL) {
      type.spellings().forEach(spelling -> add("regtype", spelling, type.oid()));
      add("regtype", type.name(), type.oid());
    }
    CatalogSnapshot.FUNCTIONS.forEach((name, oid) -> add("regproc", name, oid));
    CatalogSnapshot.SCHEMAS.forEach((name, oid) -> add("regnamespace", name, oid));
    roles.forEach((name, oid) -> add("regrole", PgQuoting.nameIfNeeded(name), oid));
  }

  public Optional<Long> oid(SystemType kind, String name) {
    // No two functions here share a name, so the types after one do not matter.
    String key = key(kind.name().equals("regproc") ? name.replaceFirst("\\(.*", "") : name);
    if (key.matches("\\d{1,10}")) {
      return Optional.of(Long.parseLong(key));
    }
    return Optional.ofNullable(oids.get(new Key(kind.name(), key)));
  }

  public String name(SystemType kind, long oid) {
    return shown.getOrDefault(new Id(kind.name(), oid), oid == 0 ? "-" : Long.toString(oid));
  }

  List<CatalogRow> rows() {
    return oids.entrySet().stream().map(each -> row(each.getKey(), each.getValue())).toList();
  }

  private CatalogRow row(Key key, long oid) {
    return CatalogRow.of("#kind", key.kind())
        .and("#oid", oid)
        .and("#name", shown.get(new Id(key.kind(), oid)))
        .and("#key", key.name());
  }

  /** An object is shown by the first of its names. */
  private void add(String kind, String name, long oid) {
    oids.putIfAbsent(new Key(kind, key(name)), oid);
    shown.putIfAbsent(new Id(kind, oid), name);
  }

  private static String key(String name) {
    return IGNORED_PARTS_PATTERN.matcher(name.strip().toLowerCase(Locale.ROOT)).replaceAll("");
  }
}

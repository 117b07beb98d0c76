package dev.quern.bi.catalog.tables;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlParser.NameContext;
import dev.quern.sql.SqlParser.TimeZoneContext;
import dev.quern.sql.SqlParser.TypeContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code pg_type}.
 *
 * @param spellings its name in SQL, then others that mean the same
 */
public record SystemType(
    String name,
    int oid,
    int arrayOid,
    int length,
    String category,
    List<String> spellings,
    @Nullable SystemType element) {
  static final List<SystemType> ALL =
      CatalogFile.entries(SystemType.class, "types.txt").stream()
          .flatMap(SystemType::parse)
          .toList();

  /** Types whose functions are named like {@code date_recv}. ADBC knows a type by that name. */
  private static final Set<String> UNDERSCORED =
      Set.of(
          "json jsonb pg_node_tree inet date time timestamp timestamptz interval numeric uuid"
              .split(" "));

  private static final Map<String, SystemType> BY_NAME = byName();

  public static Optional<SystemType> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  public static SystemType named(String name) {
    SystemType type = BY_NAME.get(name);
    if (type == null) {
      throw new PgException(SqlState.UNDEFINED_OBJECT, "type \"" + name + "\" does not exist");
    }
    return type;
  }

  public static SystemType named(String name, @Nullable TimeZoneContext zone) {
    return named(
        zone == null ? name : name + (zone.WITH() != null ? " with" : " without") + " time zone");
  }

  public static SystemType of(PgType type) {
    return named(type.pgName());
  }

  /** Returns the type that a query names, without its size. */
  public static SystemType of(TypeContext written) {
    List<NameContext> path = written.qualifiedName().name();
    NameContext last = path.get(path.size() - 1);
    // Only in quotes is "char" the type of one byte.
    String name = last.getText().equalsIgnoreCase("char") ? "character" : Quoting.name(last);
    if (written.PRECISION() != null) {
      name += " precision";
    } else if (written.VARYING() != null) {
      name += " varying";
    }
    SystemType type = named(name, written.timeZone());
    return written.array == null ? type : type.array();
  }

  public String sqlName() {
    return spellings.get(0);
  }

  public SystemType array() {
    return element == null ? named("_" + name) : this;
  }

  public boolean isText() {
    return category.equals("S");
  }

  public boolean isArray() {
    return category.equals("A");
  }

  /** Returns whether it is an oid that reads and prints as a name, like {@code regclass}. */
  public boolean isReference() {
    return name.startsWith("reg");
  }

  /** Returns its type in the protocol, or {@code UNKNOWN} if the protocol has none. */
  public PgType wireType() {
    return PgType.withOid(oid);
  }

  int collation() {
    return (element == null ? this : element).isText() ? 100 : 0;
  }

  /**
   * Returns the name of its function for a job: {@code in}, {@code out}, {@code recv} or {@code
   * send}.
   */
  String function(String job) {
    return element != null ? "array_" + job : name + (UNDERSCORED.contains(name) ? "_" : "") + job;
  }

  private static Stream<SystemType> parse(String line) {
    String[] cells = line.split(" \\| ", -1);
    String name = cells[0];
    int oid = Integer.parseInt(cells[1]);
    int arrayOid = Integer.parseInt(cells[2]);
    int length = Integer.parseInt(cells[3]);
    List<String> spellings = List.of(cells[5].split(", ", -1));
    var type = new SystemType(name, oid, arrayOid, length, cells[4], spellings, null);
    if (arrayOid == 0) {
      return Stream.of(type);
    }
    List<String> ofArray = spellings.stream().map(each -> each + "[]").toList();
    return Stream.of(type, new SystemType("_" + name, arrayOid, 0, -1, "A", ofArray, type));
  }

  private static Map<String, SystemType> byName() {
    Map<String, SystemType> types = new HashMap<>();
    for (SystemType type : ALL) {
      types.put(type.name, type);
      type.spellings.forEach(spelling -> types.put(spelling, type));
    }
    return Map.copyOf(types);
  }
}

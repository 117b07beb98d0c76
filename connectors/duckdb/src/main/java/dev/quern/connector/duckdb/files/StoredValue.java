package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.dialect.DuckDbTypes;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import dev.quern.model.table.NestedType;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Describes how a file stores a column, or a member of a nested one, and writes the SQL that reads
 * it in the table's type.
 *
 * @param type what the value means
 * @param engineType what the engine reads it as
 * @param rebase the correction for a date or time in the Julian calendar
 * @param members the nested values, in the order of the type's members
 */
record StoredValue(
    DataType type, String engineType, @Nullable JulianRebase rebase, List<StoredValue> members) {
  static final String BINARY = "BLOB";

  /** A double holds every whole number up to this. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  /** Describes a value that the engine reads in exactly its portable type. */
  static StoredValue plain(DataType type) {
    List<Column> members = NestedType.of(type).map(NestedType::members).orElse(List.of());
    return new StoredValue(
        type,
        DuckDbTypes.sql(type),
        null,
        members.stream().map(member -> plain(member.type())).toList());
  }

  /** Returns SQL that converts the stored value {@code sql} to the type of a table's column. */
  String as(String sql, FileColumn column) {
    return as(sql, column, 0);
  }

  private String as(String sql, FileColumn target, int depth) {
    if (type.is(Kind.UNKNOWN)) {
      return target.cast("NULL");
    }
    NestedType own = NestedType.of(type).orElse(null);
    NestedType wanted = NestedType.of(target.type()).orElse(null);
    if (own == null || members.isEmpty()) {
      return unnested(sql, target);
    }
    if (target.isOpaque()) {
      return target.cast(as(sql, FileColumn.of(target.name(), type, target.origin()), depth));
    }
    // Only a column of NULLs can have another form than the table's.
    if (wanted == null || wanted.form() != own.form()) {
      return target.cast("NULL");
    }
    if (type.equals(target.type()) && isPlain()) {
      return sql;
    }
    String each = "quern_member_" + depth;
    IntFunction<FileColumn> member =
        i -> FileColumn.of(target.name(), wanted.member(i), target.origin());
    return switch (own.form()) {
      case ARRAY ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(sql, each, members.get(0).as(each, member.apply(0), depth + 1));
      case MAP ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: {'key': %s, 'value': %s}))"
              .formatted(
                  sql,
                  each,
                  members.get(0).as(field(each, "key"), member.apply(0), depth + 1),
                  members.get(1).as(field(each, "value"), member.apply(1), depth + 1));
      case STRUCT -> {
        var fields = new StringJoiner(", ", "CASE WHEN " + sql + " IS NOT NULL THEN {", "} END");
        for (int i = 0; i < wanted.members().size(); i++) {
          String name = wanted.members().get(i).name();
          Column found = own.find(name).orElse(null);
          String value =
              found == null
                  ? member.apply(i).cast("NULL")
                  : members
                      .get(own.members().indexOf(found))
                      .as(field(sql, found.name()), member.apply(i), depth);
          fields.add(Sql.text(name) + ": " + value);
        }
        yield fields.toString();
      }
    };
  }

  private boolean isPlain() {
    return members.isEmpty()
        ? rebase == null && !type.is(Kind.UNKNOWN) && engineType.equals(DuckDbTypes.sql(type))
        : members.stream().allMatch(StoredValue::isPlain);
  }

  private String unnested(String sql, FileColumn target) {
    if (rebase == null && engineType.equals(target.engineType())) {
      return sql;
    }
    if (type.is(Kind.BIGINT) && target.type().is(Kind.DOUBLE)) {
      String fault =
          DataFile.UNREADABLE
              + "column '"
              + target.name()
              + "': some files have it as a double, which cannot hold the bigint ";
      return "CASE WHEN %1$s NOT BETWEEN -%2$s AND %2$s THEN error(%3$s || %1$s) ELSE %4$s END"
          .formatted(sql, EXACT_IN_DOUBLE, Sql.text(fault), target.cast(sql));
    }
    return target.cast(meaning(sql));
  }

  private String meaning(String sql) {
    if (rebase != null) {
      return type.is(Kind.DATE) ? JulianRebase.date(sql) : rebase.timestamp(sql);
    }
    return switch (engineType) {
      // Going through text keeps 0.1 from becoming 0.10000000149011612.
      case "FLOAT" -> "CAST(" + sql + " AS VARCHAR)";
      // A cast truncates towards 1970, which moves an earlier time forwards, even into the next
      // day.
      case "TIMESTAMP_NS" ->
          "%1$s - to_microseconds(CAST(CAST(%1$s AS TIMESTAMP_NS) > %2$s AS INTEGER))"
              .formatted("CAST(" + sql + " AS TIMESTAMP)", sql);
      case BINARY -> type.is(Kind.TEXT) ? "decode(" + sql + ")" : sql;
      default -> sql;
    };
  }

  private static String field(String struct, String name) {
    return "struct_extract(" + struct + ", " + Sql.text(name) + ")";
  }
}

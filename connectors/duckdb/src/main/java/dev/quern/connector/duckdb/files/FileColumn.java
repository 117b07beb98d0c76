package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.dialect.DuckDbTypes;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column as a file, a folder name or a whole table has it.
 *
 * @param type {@code UNKNOWN} where there is no value to go by
 * @param fault the message for a statement that uses a column which cannot be read
 */
record FileColumn(
    String name, DataType type, String engineType, Origin origin, @Nullable String fault) {
  /** Where a type comes from. */
  enum Origin {
    DECLARED,
    /** The type was inferred from text, so the values can be read as text too. */
    INFERRED,
    /** The file declares bytes, and all the values are valid text. */
    BYTES,
    /** The file declares a type for a column of NULLs, for which writers pick any type. */
    ALL_NULL
  }

  static FileColumn of(String name, DataType type, Origin origin) {
    return new FileColumn(name, type, DuckDbTypes.sql(type), origin, null);
  }

  static FileColumn declared(String name, String engineType) {
    return new FileColumn(
        name, DuckDbTypes.portable(engineType), engineType, Origin.DECLARED, null);
  }

  FileColumn named(String other) {
    return new FileColumn(other, type, engineType, origin, fault);
  }

  /** Returns this column with a fault, unless it has one already. */
  FileColumn failing(@Nullable String message) {
    return new FileColumn(name, type, engineType, origin, fault == null ? message : fault);
  }

  /** Returns the key by which the columns of different files are matched. */
  String key() {
    return name.toLowerCase(Locale.ROOT);
  }

  Optional<FileColumn> findIn(List<FileColumn> others) {
    return others.stream().filter(other -> other.key().equals(key())).findFirst();
  }

  Column column() {
    return new Column(name, type);
  }

  boolean isOpaque() {
    return type.equals(DataType.OTHER);
  }

  boolean isAllNull() {
    return origin == Origin.ALL_NULL || type.is(Kind.UNKNOWN);
  }

  String typeName() {
    return isOpaque() ? engineType : type.toString();
  }

  String cast(String sql) {
    return "CAST(" + sql + " AS " + engineType + ")";
  }
}

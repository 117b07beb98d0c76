package dev.quern.connector.trino.version;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.UUID;

/** A table or view as it was found at one time. */
public sealed interface TrinoSource permits IcebergTable, TrinoView, UnversionedSource {
  TrinoTableName name();

  List<TrinoColumn> fields();

  String version();

  default String checkpoint() {
    return version();
  }

  Change changesSince(String checkpoint, JdbcRunner statements);

  default String relation() {
    return fields().stream()
        .map(field -> field.cast() + " AS " + Sql.name(field.name()))
        .collect(joining(", ", "(SELECT ", " FROM " + name().sql() + ")"));
  }

  /** Whether what has been read through the relation so far is what the version stands for. */
  boolean isUnchanged(JdbcRunner statements);

  TableSize size(JdbcRunner statements);

  static String digest(Object... parts) {
    return UUID.nameUUIDFromBytes(List.of(parts).toString().getBytes(UTF_8)).toString();
  }
}

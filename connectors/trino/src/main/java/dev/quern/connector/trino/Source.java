package dev.quern.connector.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.quern.warehouse.Change;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.Statements;
import java.util.List;
import java.util.UUID;

/** A table or view as it was found at one time. */
sealed interface Source permits IcebergTable, View, Unversioned {
  FullName name();

  List<Field> fields();

  String version();

  default String checkpoint() {
    return version();
  }

  Change changesSince(String checkpoint, Statements statements);

  default String relation() {
    return fields().stream()
        .map(field -> field.cast() + " AS " + Sql.name(field.name()))
        .collect(joining(", ", "(SELECT ", " FROM " + name().sql() + ")"));
  }

  /** Whether what has been read through the relation so far is what the version stands for. */
  boolean isAsRead(Statements statements);

  TableSize size(Statements statements);

  static String digest(Object... parts) {
    return UUID.nameUUIDFromBytes(List.of(parts).toString().getBytes(UTF_8)).toString();
  }
}

package dev.quern.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.MoreFiles;
import dev.quern.migration.imports.ScriptStatement;
import dev.quern.model.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The example's aggregate tables, kept as their pipelines would: by overwriting each in DuckDB. */
final class GoldTables implements AutoCloseable {
  private final Map<TableName, String> queries = new LinkedHashMap<>();
  private final JdbcClient duck = JdbcClient.inMemory();
  private final Path data;

  /** {@code data} has a folder for each source table. */
  GoldTables(List<Path> scripts, Path data) throws IOException, SQLException {
    this.data = data;
    for (Path script : scripts) {
      for (ScriptStatement statement : ScriptStatement.split(Files.readString(script))) {
        if (statement.kind() != ScriptStatement.Kind.HOUSEKEEPING) {
          String columns =
              statement.columns().isEmpty()
                  ? ""
                  : "(" + String.join(", ", statement.columns()) + ")";
          queries.put(
              requireNonNullElse(
                  statement.target(), TableName.of(MoreFiles.getNameWithoutExtension(script))),
              "FROM (%s\n) AS q%s".formatted(statement.sql(), columns));
        }
      }
    }

    try (Stream<Path> tables = Files.list(data)) {
      for (Path table : tables.toList()) {
        duck.execute(
            "CREATE VIEW %s AS FROM %s"
                .formatted(table.getFileName(), Tpch.quote(table.resolve("*.parquet"))));
      }
    }
  }

  Set<TableName> names() {
    return queries.keySet();
  }

  void overwrite() throws IOException, SQLException {
    for (Map.Entry<TableName, String> table : queries.entrySet()) {
      Path file = data.resolve(String.join("/", table.getKey().parts()) + ".parquet");
      Files.createDirectories(requireNonNull(file.getParent()));
      duck.execute("COPY (%s) TO %s".formatted(table.getValue(), Tpch.quote(file)));
    }
  }

  @Override
  public void close() throws SQLException {
    duck.close();
  }
}

package dev.quern.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/**
 * The least that an answer can cost: the SQL that Quern would run, sent to a DuckDB in this process
 * that has default settings and a copy of Quern's stored tables.
 */
final class DirectBaseline implements AutoCloseable {
  private final DuckDBConnection duck;
  private final QuernServer server;

  /** The server must have built its rollups, and be idle. */
  DirectBaseline(QuernServer server, Path project) throws IOException, SQLException {
    this.server = server;
    Path copy = Tpch.scratch("limit");
    try (DirectoryStream<Path> store =
        Files.newDirectoryStream(project.resolve(".quern"), "materializations.duckdb*")) {
      for (Path file : store) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    duck = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
    new JdbcClient(duck)
        .execute(
            "ATTACH " + Tpch.quote(copy.resolve("materializations.duckdb")) + " AS quern_store");
  }

  /**
   * Run this after Quern in each round, or Quern would have planned each query before its timing.
   */
  Contender contender() {
    return new Contender(
        "The same SQL, straight to DuckDB",
        () -> new JdbcClient(duck.duplicate()),
        server::engineSql);
  }

  @Override
  public void close() throws SQLException {
    duck.close();
  }
}

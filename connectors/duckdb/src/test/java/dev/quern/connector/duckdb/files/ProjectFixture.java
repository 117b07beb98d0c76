package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.TestSettings;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.WarehouseReader;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.jdbc.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project folder, with an awkward name, whose table {@code t} the tests write and read. */
abstract class ProjectFixture {
  static final TableName T = TableName.of("t");

  Path data;
  Warehouse warehouse;
  Session session;

  @BeforeEach
  void open(@TempDir Path folder) {
    Path project = folder.resolve("it's [a] k=v project");
    data = project.resolve("data");
    warehouse = WarehouseConfig.embedded().inspect(project);
    session = newSession();
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  /** Starts again with the given read options for the table, as YAML between braces. */
  void options(String yaml) {
    WarehouseConfig config =
        WarehouseReader.read(TestSettings.parse("tables:\n  T: {" + yaml + "}\n"));
    warehouse.close();
    warehouse = config.inspect(data.getParent());
    session = newSession();
  }

  void assertRowsUnreadable(String... mentions) {
    WarehouseContract.assertFails(ErrorCode.UNREADABLE_SOURCE, this::rows, mentions);
  }

  void assertColumnUnreadable(String column, String... mentions) {
    WarehouseContract.assertFails(ErrorCode.UNREADABLE_SOURCE, () -> select(column), mentions);
  }

  Session newSession() {
    return warehouse.open(Work.background(Work.Purpose.QUERY, "sales"));
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(data.resolve(name).getParent());
    return Files.writeString(data.resolve(name), text);
  }

  Path parquet(String name, String select) throws IOException {
    Path file = write(name, "");
    String copy =
        "COPY (SELECT " + select + ") TO " + Sql.text(file.toString()) + " (FORMAT parquet)";
    try (Connection writer = new DuckDBDriver().connect("jdbc:duckdb:", new Properties());
        Statement statement = writer.createStatement()) {
      statement.execute(copy);
    } catch (SQLException e) {
      throw new IOException(e);
    }
    return file;
  }

  /** Copies one of the files that other writers made. */
  Path sample(String name, String resource) throws IOException {
    try (InputStream bytes = ProjectFixture.class.getResourceAsStream(resource + ".parquet")) {
      return Files.write(write(name, ""), bytes.readAllBytes());
    }
  }

  /** Returns the values of an expression over the table, as text. */
  List<String> select(String expression) {
    return select(expression, "true");
  }

  List<String> select(String expression, String condition) {
    return query(
        "SELECT CAST(%s AS VARCHAR) FROM %s WHERE %s"
            .formatted(expression, session.pin(T).relation(), condition),
        List.of(DataType.TEXT));
  }

  /** Returns the columns, as in {@code "id bigint, name text"}. */
  String columns() {
    return session.pin(T).columns().stream()
        .map(column -> column.name() + " " + column.type())
        .collect(joining(", "));
  }

  List<String> rows() {
    Snapshot snapshot = session.pin(T);
    return rows(snapshot.relation(), snapshot);
  }

  /** Returns the rows of a relation, each as its values between bars. */
  List<String> rows(String relation, Snapshot snapshot) {
    return query(
        "SELECT * FROM " + relation + " AS t",
        snapshot.columns().stream().map(Column::type).toList());
  }

  List<String> query(String sql, List<DataType> types) {
    List<String> lines = new ArrayList<>();
    try (Rows rows = session.query(sql, types)) {
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        lines.add(Stream.of(row).map(String::valueOf).collect(joining("|")));
      }
    }
    return lines;
  }

  void assertUnreadable(String... mentions) {
    WarehouseContract.assertFails(ErrorCode.UNREADABLE_SOURCE, () -> session.pin(T), mentions);
  }
}

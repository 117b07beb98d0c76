package dev.quern.materializer;

import static java.util.stream.Collectors.joining;

import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Tables without capture, whose changes are found by fingerprints and copies. */
@Tag("engine")
class PostgresChangeSequenceTest extends ChangeSequence {
  /** Updates of rows that a replacement leaves in the table. */
  private static final Map<String, String> UPDATES =
      Map.of(
          "sales", "amount = -amount, sold_on = sold_on + 14 WHERE id %% 7 = %d",
          "buyers", "town_id = (town_id + 1) %% 4 WHERE id = %d",
          "towns", "region = 'south' WHERE id = %d",
          "notes", "words = words + 1 WHERE sale_id %% 7 = %d");

  ScratchDatabase database;
  private int replacements;

  @BeforeEach
  void createTables() {
    database = ScratchDatabase.on(Engine.POSTGRES);
    COLUMNS.forEach(this::create);
  }

  @AfterEach
  void dropTables() {
    if (database != null) {
      database.close();
    }
  }

  void create(String table, String columns) {
    database.execute("CREATE TABLE %s (%s)".formatted(table, columns));
  }

  @Override
  String warehouse() {
    return database.yaml();
  }

  @Override
  int steps() {
    return 10;
  }

  @Override
  void replace(String table, int batch, List<List<Object>> rows) {
    List<String> statements = new ArrayList<>();
    statements.add("DELETE FROM %s WHERE batch = %d".formatted(table, batch));
    for (List<Object> row : rows) {
      statements.add(
          row.stream()
              .map(value -> value == null ? "NULL" : "'" + value + "'")
              .collect(joining(", ", "INSERT INTO %s VALUES (%d, ".formatted(table, batch), ")")));
    }
    if (++replacements % 3 == 0) {
      statements.add("UPDATE " + table + " SET " + UPDATES.get(table).formatted(replacements % 7));
    }
    database.execute(statements.toArray(String[]::new));
  }
}

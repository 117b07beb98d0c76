package dev.quern.connector.trino;

import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A scratch schema and a session on it, for each test. */
@Tag("engine")
abstract class TrinoFixture {
  static final Work WORK = Work.background(Work.Purpose.REFRESH, "sales");

  /** A FROM item with 10^16 rows. */
  static final String ENDLESS =
      """
      (SELECT ((a * 10000 + b) * 10000 + c) * 10000 + d AS n \
      FROM UNNEST(sequence(0, 9999)) AS a (a), UNNEST(sequence(a - a, 9999)) AS b (b), \
      UNNEST(sequence(b - b, 9999)) AS c (c), UNNEST(sequence(c - c, 9999)) AS d (d)) AS series\
      """;

  ScratchDatabase database;
  Warehouse warehouse;
  Session session;

  @BeforeEach
  void open() {
    database = ScratchDatabase.on(Engine.TRINO);
    warehouse = new TrinoWarehouse(database.config().connection(), database.config().schema());
    session = warehouse.open(WORK);
  }

  @AfterEach
  void close() {
    if (database != null) {
      session.close();
      warehouse.close();
      database.close();
    }
  }

  Snapshot pin(String name) {
    return session.pin(TableName.of(name.split("\\.")));
  }

  List<List<Object>> read(Snapshot snapshot) {
    DataType[] types = snapshot.columns().stream().map(c -> c.type()).toArray(DataType[]::new);
    return rows(session, "SELECT * FROM " + snapshot.relation() + " AS t ORDER BY 1", types);
  }

  static List<List<Object>> rows(Session session, String sql, DataType... types) {
    List<List<Object>> all = new ArrayList<>();
    try (Rows rows = session.query(sql, List.of(types))) {
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        all.add(Arrays.asList(row));
      }
    }
    return all;
  }
}

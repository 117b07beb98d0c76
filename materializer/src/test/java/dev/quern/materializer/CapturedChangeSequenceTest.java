package dev.quern.materializer;

import dev.quern.connector.postgres.version.CaptureScripts;

/** The same changes, read from the log that PostgreSQL's triggers keep. */
class CapturedChangeSequenceTest extends PostgresChangeSequenceTest {
  @Override
  void create(String table, String columns) {
    super.create(table, columns);
    database.execute(CaptureScripts.installSql(), CaptureScripts.captureSql(table));
  }
}

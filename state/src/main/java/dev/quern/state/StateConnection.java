package dev.quern.state;

import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;

/** The one connection on which a state database's transactions take turns. */
interface StateConnection extends AutoCloseable {
  <T> T inTransaction(Function<Handle, T> work);

  @Override
  void close();

  /** Applies the scripts, which serve both engines. State from a later release is refused. */
  static void migrate(DataSource source, String... schema) {
    Flyway.configure(StateConnection.class.getClassLoader())
        .dataSource(source)
        .schemas(schema)
        .locations("classpath:dev/quern/state")
        .failOnMissingLocations(true)
        .ignoreMigrationPatterns(new String[0])
        .load()
        .migrate();
  }
}

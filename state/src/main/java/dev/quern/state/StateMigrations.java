package dev.quern.state;

import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Brings a state database up to this release. The same scripts serve SQLite and PostgreSQL. */
final class StateMigrations {
  private StateMigrations() {}

  /** Applies the scripts. State from a later release is refused. */
  static void apply(DataSource source, String... schema) {
    Flyway.configure(StateMigrations.class.getClassLoader())
        .dataSource(source)
        .schemas(schema)
        .locations("classpath:dev/quern/state")
        .failOnMissingLocations(true)
        .ignoreMigrationPatterns(new String[0])
        .load()
        .migrate();
  }
}

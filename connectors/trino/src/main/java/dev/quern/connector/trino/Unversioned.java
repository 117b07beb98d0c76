package dev.quern.connector.trino;

import dev.quern.warehouse.Change;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.Statements;
import java.util.List;
import java.util.UUID;

/** A source that may have changed at any time, and so never has the same version twice. */
record Unversioned(FullName name, List<Field> fields, String version) implements Source {
  static Unversioned of(FullName name, List<Field> fields) {
    return new Unversioned(name, fields, "unversioned/" + UUID.randomUUID());
  }

  @Override
  public boolean isAsRead(Statements statements) {
    return true;
  }

  @Override
  public Change changesSince(String checkpoint, Statements statements) {
    return new Change.Unknown("it has no version");
  }

  @Override
  public TableSize size(Statements statements) {
    return Statistics.size(name, statements);
  }
}

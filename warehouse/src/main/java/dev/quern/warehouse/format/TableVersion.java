package dev.quern.warehouse.format;

import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import java.util.List;

/** A snapshot of a table that is stored as files. It has no change feed unless it declares one. */
public interface TableVersion extends Snapshot {
  List<DataFile> files();

  /** Returns how this version differs from the one that gave an earlier {@link #checkpoint()}. */
  default Change changesSince(String checkpoint) {
    return checkpoint.equals(checkpoint())
        ? new Change.None()
        : new Change.Untracked("its table format keeps no record of changes");
  }

  /**
   * Throws {@code SourceChangedException} if a file was rewritten or removed since it was listed.
   */
  default void confirm() {
    files().forEach(DataFile::confirm);
  }

  @Override
  default boolean isVersioned() {
    return true;
  }

  @Override
  default boolean outlivesSession() {
    return true;
  }
}

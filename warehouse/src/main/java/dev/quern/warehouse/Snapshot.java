package dev.quern.warehouse;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A source table at one version. */
public interface Snapshot {
  /** This column numbers a row's part. No other part, or other version of it, has that number. */
  Column PART = new Column("$part", DataType.BIGINT);

  TableName table();

  /** Returns a short text that changes whenever the contents may have, and survives a restart. */
  String version();

  /** Whether the engine can tell when the table changes. If not, no version ever repeats. */
  boolean isVersioned();

  /**
   * Whether {@link #relation()} stands for this version in other sessions too. If not, a later
   * session reads the table as it finds it, which is never older.
   */
  boolean outlivesSession();

  /** Returns the instant before which a lagging copy, such as a standby, has every change. */
  default Optional<Instant> completeUpTo() {
    return Optional.empty();
  }

  List<Column> columns();

  /** Whether the table can change under a running statement, which may then read two versions. */
  boolean mayChangeWhileRead();

  /** Returns a FROM item, without an alias, that has {@link #columns()} in exactly their types. */
  String relation();

  /** Returns the size. The first call may read metadata, so keep it off the path of a query. */
  TableSize size();

  /** Returns the text that the caller stores, to pass to {@link Session#changes} later. */
  String checkpoint();

  /** Returns how exactly {@link Session#changes} can tell what has happened to the table. */
  default Feed feed() {
    return Feed.NONE;
  }

  /** Returns {@link #relation()} with the column {@link #PART} added, for a feed of parts. */
  default String relationByPart() {
    throw new IllegalStateException(table() + " is not stored in parts");
  }

  /** What a source's record of changes holds. */
  enum Feed {
    /** It holds the rows that were added and removed. */
    ROWS,
    /** It holds the parts, such as files, that came and went, but not the rows of lost ones. */
    PARTS,
    NONE
  }
}

package dev.quern.warehouse;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A source table at one version. */
public interface Snapshot {
  /** Numbers the part that a row is in. No other part, or other version of it, has that number. */
  Column PART = new Column("$part", DataType.BIGINT);

  TableName table();

  /** A short text that differs whenever the table's contents may, and that outlives a restart. */
  String version();

  /** False if the engine cannot say when the table changes. No version of it then comes twice. */
  boolean isVersioned();

  /**
   * False if {@link #relation()} stands for this version only in the session that pinned it. A
   * later session reads the table as that session finds it, which is never older.
   */
  boolean outlivesSession();

  /** Of a copy that may lag, such as a standby: it is sure to have only changes before this. */
  default Optional<Instant> completeUpTo() {
    return Optional.empty();
  }

  List<Column> columns();

  /** True if the engine cannot hold it still, so that one statement may read two versions. */
  boolean mayChangeWhileRead();

  /** Engine SQL for a FROM item, without alias, that has {@link #columns()} in just their types. */
  String relation();

  /** May have to read metadata the first time, so keep it off the path of a query. */
  TableSize size();

  /** What {@link Session#changes} needs to know of this snapshot later. The caller stores it. */
  String checkpoint();

  /** How exactly {@link Session#changes} can tell what has happened to the table. */
  default Feed feed() {
    return Feed.NONE;
  }

  /** Like {@link #relation()} with the further column {@link #PART}. Only for a feed of parts. */
  default String relationByPart() {
    throw new IllegalStateException(table() + " is not stored in parts");
  }

  /** What a source's record of changes holds. */
  enum Feed {
    /** The rows that were added and removed. */
    ROWS,
    /** The parts, such as files, that were added and removed, but not the rows of the latter. */
    PARTS,
    NONE
  }
}

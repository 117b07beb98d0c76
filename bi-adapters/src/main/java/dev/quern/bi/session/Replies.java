package dev.quern.bi.session;

import dev.quern.bi.error.SqlState;
import org.jspecify.annotations.Nullable;

/** What a session tells its client. */
public interface Replies {
  /** Describes the columns of a result to the client. */
  void describe(RowFormat format);

  void noData();

  void row(@Nullable Object[] values, RowFormat format);

  /** Begins the rows of a COPY. */
  void copyOut(int columns, boolean isBinary);

  void copyData(byte[] bytes);

  void copyDone();

  void complete(String tag);

  /** Says that the row limit was reached. */
  void suspended();

  void emptyQuery();

  void notice(String message);

  void warning(SqlState state, String message);

  /** Returns the current place in the replies, for {@link #retract}. */
  long mark();

  /** Takes back the replies since a mark, and returns false if some were sent already. */
  boolean retract(long mark);
}

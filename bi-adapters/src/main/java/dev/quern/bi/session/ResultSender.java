package dev.quern.bi.session;

import static java.util.Objects.requireNonNull;

import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends one result, or a part of one, to the client. */
final class ResultSender implements ResultSink {
  private final Replies replies;
  private final Function<List<ResultColumn>, RowFormat> announce;
  private final BiConsumer<@Nullable Object[], RowFormat> write;
  private final Cancellation cancellation;
  private final long mark;
  private @Nullable RowFormat format;
  private long rows;

  /**
   * {@code announce} describes the columns to the client if that is due, and says how to write
   * them.
   */
  ResultSender(
      Replies replies,
      Function<List<ResultColumn>, RowFormat> announce,
      BiConsumer<@Nullable Object[], RowFormat> write,
      Cancellation cancellation) {
    this.replies = replies;
    this.write = write;
    this.announce = announce;
    this.cancellation = cancellation;
    this.mark = replies.mark();
  }

  static PgException sourceChanged() {
    return new PgException(
        SqlState.SERIALIZATION_FAILURE,
        "a source changed while the result was being sent; run the query again");
  }

  long rows() {
    return rows;
  }

  @Override
  public void start(List<ResultColumn> columns, List<String> notices) {
    if (format != null && !replies.retract(mark)) {
      throw sourceChanged();
    }
    rows = 0;
    notices.forEach(replies::notice);
    format = announce.apply(columns);
  }

  @Override
  public void accept(@Nullable Object[] row) {
    cancellation.check();
    rows++;
    write.accept(row, requireNonNull(format));
  }

  /** Sends up to {@code limit} rows, and returns false if the stream ended first. */
  boolean copy(RowStream stream, long limit) {
    while (rows < limit) {
      var row = stream.next();
      if (row == null) {
        return false;
      }
      accept(row);
    }
    return true;
  }
}

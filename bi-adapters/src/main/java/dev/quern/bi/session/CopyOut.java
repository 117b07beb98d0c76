package dev.quern.bi.session;

import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.QuerySource;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import java.nio.ByteBuffer;
import java.util.List;

/** Sends a result as the data of a COPY, with a message for each row. */
final class CopyOut {
  private final Replies replies;
  private final CopyFormat format;
  private final SessionSettings settings;

  /** A binary header goes with what follows it, since clients read a row from each message. */
  private byte[] unsent = new byte[0];

  CopyOut(Replies replies, CopyFormat format, SessionSettings settings) {
    this.replies = replies;
    this.format = format;
    this.settings = settings;
  }

  void run(QuerySource source, Query query, Cancellation cancellation) {
    var delivery =
        new ResultSender(
            replies, this::start, (row, layout) -> send(format.row(row, layout)), cancellation);
    source.run(query, delivery, cancellation);
    send(format.trailer());
    replies.copyDone();
    replies.complete("COPY " + delivery.rows());
  }

  private RowFormat start(List<ResultColumn> columns) {
    boolean isBinary = format instanceof CopyFormat.Binary;
    RowFormat layout = RowFormat.of(columns, List.of(isBinary), settings);
    unsent = format.header(layout);
    replies.copyOut(columns.size(), isBinary);
    if (!isBinary) {
      send(new byte[0]);
    }
    return layout;
  }

  private void send(byte[] bytes) {
    if (unsent.length + bytes.length > 0) {
      replies.copyData(
          ByteBuffer.allocate(unsent.length + bytes.length).put(unsent).put(bytes).array());
      unsent = new byte[0];
    }
  }
}

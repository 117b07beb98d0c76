package dev.quern.server.query;

import static java.util.Objects.requireNonNull;

import dev.quern.bi.backend.HeapShare;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import org.jspecify.annotations.Nullable;

/** Gathers a whole answer, and stops the query as soon as that is too large. */
final class AnswerCollector implements RowSink {
  private static final String KEY = LimitText.key("http_result_size");

  private final HeapShare.Claim claim;
  private final long maxBytes;
  private @Nullable ResultHeader header;
  private RowBuffer buffer;

  AnswerCollector(long maxBytes, HeapShare.Claim claim) {
    this.claim = claim;
    this.maxBytes = maxBytes;
    this.buffer = new RowBuffer(maxBytes);
  }

  @Override
  public void start(ResultHeader started) {
    header = started;
    buffer = new RowBuffer(maxBytes);
  }

  @Override
  public void accept(@Nullable Object[] row) {
    buffer.add(row);
    if (buffer.hasOverflowed()) {
      String problem = "the result is larger than " + LimitText.size(maxBytes);
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED, problem + KEY + "; add a filter or a LIMIT");
    }
    if (!claim.growTo(buffer.bytes())) {
      throw new QuernException(
          ErrorCode.OVERLOADED,
          "too many large results are being gathered or sent" + KEY + "; try again shortly");
    }
  }

  Answer answer() {
    return new Answer(requireNonNull(header), buffer.rows());
  }
}

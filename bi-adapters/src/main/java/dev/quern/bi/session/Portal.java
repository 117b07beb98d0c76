package dev.quern.bi.session;

import dev.quern.bi.type.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, which may be part read. A cursor is one too. */
final class Portal {
  final ParsedStatement prepared;
  final List<Parameter> parameters;
  final List<Boolean> binaryResults;
  final boolean outlivesTransaction;

  /** This is set once the portal is read in parts. */
  @Nullable RowStream stream;

  boolean hasRun;

  /** Counts the rows that a FETCH or a SHOW has sent, so that it can resume. */
  long rowsSent;

  /** Records when the portal was opened, as a {@link Transaction#tick}. */
  long openedAt;

  Portal(
      ParsedStatement prepared,
      List<Parameter> parameters,
      List<Boolean> binaryResults,
      boolean outlivesTransaction) {
    this.prepared = prepared;
    this.parameters = parameters;
    this.binaryResults = binaryResults;
    this.outlivesTransaction = outlivesTransaction;
  }

  void close() {
    if (stream != null) {
      stream.close();
    }
  }
}

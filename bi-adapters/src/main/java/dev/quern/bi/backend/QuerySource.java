package dev.quern.bi.backend;

import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import java.util.List;

/**
 * Answers queries. Safe for concurrent use. It fails with a {@code QuernException} or a {@code
 * PgException}.
 */
public interface QuerySource {
  /** The types of a statement's parameters, none of them {@code UNKNOWN}, and its columns. */
  record Signature(List<PgType> parameters, List<ResultColumn> columns) {}

  /** Types a query whose parameters have no values yet. */
  Signature describe(Query query);

  /** Returns the columns that {@link #run} would give. */
  List<ResultColumn> columns(Query query);

  /** Gives the rows to {@code sink} on the calling thread. */
  void run(Query query, ResultSink sink, Cancellation cancellation);
}

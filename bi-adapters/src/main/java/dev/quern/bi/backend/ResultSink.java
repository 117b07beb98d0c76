package dev.quern.bi.backend;

import dev.quern.bi.type.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a result as it is read. Either method may block until the client has caught up. */
public interface ResultSink {
  /** Begins the result. A second call discards the rows so far, and fails if any were sent. */
  void start(List<ResultColumn> columns, List<String> notices);

  /** Takes a row. The sink may keep the array, but does not change it. */
  void accept(@Nullable Object[] row);
}

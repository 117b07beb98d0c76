package dev.quern.materializer;

import dev.quern.materializer.advisor.decisions.AdvisorReport;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.Verdict;

/** What the materializer tells its host. Any thread may call these, several at a time. */
public interface MaterializerEvents {
  /** A refresh has ended, well or with a {@link RefreshRun#failure()}. */
  default void refreshed(RefreshRun run) {}

  /** A materialization has been compared with its source. If it differed, it is quarantined. */
  default void audited(String view, Verdict verdict) {}

  /** The advisor has created or retired something, or has changed its recommendations or flags. */
  default void advised(AdvisorReport report) {}

  /**
   * A source of this view no longer has the columns that it was compiled with. The host should
   * compile it again and call {@link Materializer#serve} before returning; until it does, the view
   * cannot be read from that source.
   */
  default void sourceColumnsChanged(String view) {}
}

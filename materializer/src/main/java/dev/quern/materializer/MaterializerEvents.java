package dev.quern.materializer;

import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.refresh.RefreshService;

/** What the materializer tells its host. Any thread may call these, several at a time. */
public interface MaterializerEvents extends RefreshService.Listener, AdvisorService.Listener {

  /**
   * A source of this view no longer has the columns that it was compiled with. The host should
   * compile it again and call {@link MaterializerServices#serve} before returning; until it does,
   * the view cannot be read from that source.
   */
  default void sourceColumnsChanged(String view) {}
}

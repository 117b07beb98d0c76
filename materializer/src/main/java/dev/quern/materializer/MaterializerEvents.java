package dev.quern.materializer;

import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.refresh.RefreshService;

/** The events that the materializer reports to its host. Several threads may call it at once. */
public interface MaterializerEvents extends RefreshService.Listener, AdvisorService.Listener {

  /**
   * A source of this view no longer has the columns that it was compiled with. The host should
   * compile it again and call {@link MaterializerServices#serve} before returning; until it does,
   * the view cannot be read from that source.
   */
  default void sourceColumnsChanged(String view) {}
}

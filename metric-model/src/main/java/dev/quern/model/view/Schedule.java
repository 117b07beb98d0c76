package dev.quern.model.view;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** When a view's materializations are due to be refreshed. */
public interface Schedule {
  /** Returns the first time that is due after a refresh at {@code last}, if there is one. */
  Optional<Instant> nextAfter(Instant last, ZoneId zone);
}

package dev.quern.server.query;

import dev.quern.history.auditlog.Actor;
import dev.quern.materializer.serving.RoutingOptions;
import dev.quern.model.access.Peer;
import dev.quern.model.access.Requester;
import dev.quern.rewriter.view.Views;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A statement to answer.
 *
 * @param zone applies to its own expressions, not to definitions
 * @param id names it in its answer, the history, the audit log and the server's log
 */
public record QueryRequest(
    String sql,
    List<@Nullable Object> params,
    ZoneId zone,
    Caching caching,
    RoutingOptions options,
    Requester requester,
    @Nullable Peer peer,
    String id) {

  /** Creates a request with a new id of 64 random bits, so that servers need not agree on ids. */
  public QueryRequest(
      String sql,
      List<@Nullable Object> params,
      ZoneId zone,
      Caching caching,
      RoutingOptions options,
      Requester requester,
      @Nullable Peer peer) {
    this(
        sql,
        params,
        zone,
        caching,
        options,
        requester,
        peer,
        HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
  }

  /** Returns the views as the viewer sees them, with their policies applied. */
  Views visible(Views views) {
    return views.seenBy(requester.viewer());
  }

  Actor actor() {
    return Actor.of(requester, peer);
  }

  /** Whether the result cache is read and filled. */
  public enum Caching {
    ON,
    OFF
  }
}

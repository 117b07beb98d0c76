package dev.quern.server.query;

import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.Actor;
import dev.quern.materializer.serving.RoutingOptions;
import dev.quern.materializer.serving.RoutingOptions.Materializations;
import dev.quern.model.access.Peer;
import dev.quern.model.access.Requester;
import dev.quern.rewriter.plan.ParameterSettings;
import dev.quern.rewriter.view.Views;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement to answer.
 *
 * @param id names it in its answer, the history, the audit log and the server's log
 */
public record QueryRequest(
    String sql,
    List<@Nullable Object> params,
    Settings settings,
    Requester requester,
    @Nullable Peer peer,
    String id) {

  /**
   * What the client has chosen for its session or request.
   *
   * @param zone applies to the statement's own expressions, not to definitions
   * @param cache whether the result cache is read and filled
   * @param materializations whether they may answer
   * @param parameters values for the parameters of views that the statement gives no argument
   */
  public record Settings(
      ZoneId zone, boolean cache, boolean materializations, ParameterSettings parameters) {
    public Settings(ZoneId zone, boolean cache, boolean materializations) {
      this(zone, cache, materializations, ParameterSettings.NONE);
    }
  }

  /** Creates a request with a new id. */
  public static QueryRequest of(
      String sql,
      List<@Nullable Object> params,
      Settings settings,
      Requester requester,
      @Nullable Peer peer) {
    return new QueryRequest(sql, params, settings, requester, peer, QueryRecord.newId());
  }

  /** Returns the views as the viewer sees them, with their policies applied. */
  Views visible(Views views) {
    return views.seenBy(requester.viewer());
  }

  String viewer() {
    return requester.viewer().name();
  }

  Actor actor() {
    return Actor.of(requester, peer);
  }

  RoutingOptions routingOptions() {
    var use = settings.materializations() ? Materializations.ALLOWED : Materializations.DISABLED;
    var options = new RoutingOptions(use, viewer());
    return settings.cache() ? options : options.uncached();
  }
}

package dev.quern.bi.session;

import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.QuerySource;
import dev.quern.bi.catalog.SystemCatalog;
import dev.quern.sql.SqlText;
import java.util.concurrent.Executor;

/**
 * What all sessions share: where queries go, the threads that stream results, and the limit on
 * connections.
 */
public record SharedResources(
    Backend backend, SystemCatalog catalog, Executor threads, int maxConnections) {

  QuerySource of(SqlText query) {
    return catalog.claims(query) ? catalog : backend;
  }
}

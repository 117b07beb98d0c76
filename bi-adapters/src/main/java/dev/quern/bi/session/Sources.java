package dev.quern.bi.session;

import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.QuerySource;
import dev.quern.bi.catalog.SystemCatalog;
import dev.quern.sql.SqlText;
import java.util.concurrent.Executor;

/**
 * What all sessions share: where queries go, the threads for results read in parts, and their
 * limit.
 */
public record Sources(
    Backend backend, SystemCatalog catalog, Executor threads, int maxConnections) {

  QuerySource of(SqlText query) {
    return catalog.claims(query) ? catalog : backend;
  }
}

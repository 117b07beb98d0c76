package dev.quern.materializer.serving;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.rollup.Match;
import dev.quern.rewriter.routing.Candidate;
import dev.quern.rewriter.routing.Rejection;
import dev.quern.rewriter.routing.RejectionCode;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/**
 * Runs the probe queries that must find no row for a match to hold. A stored table never changes,
 * so each probe runs once.
 */
final class MatchProbes {
  private static final int REMEMBERED_CHARACTERS = 8_000_000;

  private final Warehouse warehouse;
  private final SqlWriter writer;
  private final Cache<String, Boolean> found =
      Caffeine.newBuilder()
          .maximumWeight(REMEMBERED_CHARACTERS)
          .<String, Boolean>weigher((sql, any) -> sql.length())
          .build();

  MatchProbes(Warehouse warehouse, SqlWriter writer) {
    this.warehouse = warehouse;
    this.writer = writer;
  }

  /**
   * Returns why a candidate must not serve after all, which is so if a probe finds a row or fails.
   * The caller holds its table.
   */
  Optional<Rejection> probe(Candidate candidate, Match.Found match, Work work, Deadline deadline) {
    try {
      boolean confirmed =
          match.guards().stream()
              .anyMatch(search -> findsRow(search, TableName::toString, work, deadline));
      return confirmed ? Optional.of(Rejection.ofFailedGuard(candidate)) : Optional.empty();
    } catch (QuernException failure) {
      String message = "it could not be read: " + failure.getMessage();
      return Optional.of(new Rejection(candidate.name(), RejectionCode.UNAVAILABLE, message));
    }
  }

  /** {@code sources} must name versions that never change. */
  boolean findsRow(
      Relation search, Function<TableName, String> sources, Work work, Deadline deadline) {
    String sql = writer.write(search, sources, Instant.EPOCH).text();
    Function<Session, Boolean> probe =
        session -> {
          try (Rows rows = session.query(sql, search.types())) {
            return rows.next() != null;
          }
        };
    return found.get(sql, any -> deadline.inSession(warehouse, work, probe));
  }
}

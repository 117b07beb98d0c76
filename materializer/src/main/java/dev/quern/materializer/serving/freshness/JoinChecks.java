package dev.quern.materializer.serving.freshness;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.view.JoinCheck;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.time.Clock;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Makes sure that many-to-one joins match at most once, probing once for each source version. */
public final class JoinChecks {
  /** The row that a probe found at these versions; empty if it found none. */
  private record Finding(Map<TableName, String> versions, List<@Nullable Object> duplicate) {}

  private final SqlWriter writer;
  private final Clock clock;
  private final Map<String, Finding> findings = new ConcurrentHashMap<>();

  public JoinChecks(SqlWriter writer, Clock clock) {
    this.writer = writer;
    this.clock = clock;
  }

  /**
   * Fails with {@code JOIN_FANS_OUT} at the first join that matches twice. {@code sources} must be
   * what this very session reads.
   */
  public void require(Collection<JoinCheck> checks, PinnedSources sources, Session session) {
    for (JoinCheck check : checks) {
      List<@Nullable Object> duplicate = find(check, sources, session).duplicate();
      if (!duplicate.isEmpty()) {
        JoinCheck closer = check.followUp().orElseThrow(() -> check.failure(duplicate.toArray()));
        require(List.of(closer), sources, session);
      }
    }
  }

  /**
   * Carries a passed check over to a table that has only grown since, so that {@link #require} need
   * not group all of it. Only the added rows can have made a key repeat.
   */
  public void carryOver(
      JoinCheck check,
      TableName table,
      String oldVersion,
      String addedRows,
      PinnedSources sources,
      Session session) {
    if (new Finding(Map.of(table, oldVersion), List.of()).equals(findings.get(check.key()))) {
      Optional<Relation> probe = check.probeAmong(addedRows);
      if (probe.isPresent() && run(probe.get(), check, sources, session).isEmpty()) {
        String version = sources.snapshot(table).version();
        findings.put(check.key(), new Finding(Map.of(table, version), List.of()));
      }
    }
  }

  private Finding find(JoinCheck check, PinnedSources sources, Session session) {
    if (!sources.snapshots(check.tables()).stream().allMatch(Snapshot::isVersioned)) {
      return new Finding(Map.of(), run(check.probe(), check, sources, session));
    }
    Map<TableName, String> versions = new HashMap<>();
    check.tables().forEach(table -> versions.put(table, sources.snapshot(table).version()));
    String key = check.key();
    Finding finding = findings.get(key);
    if (finding == null || !finding.versions().equals(versions)) {
      finding = new Finding(versions, run(check.probe(), check, sources, session));
      findings.put(key, finding);
    }
    return finding;
  }

  private List<@Nullable Object> run(
      Relation probe, JoinCheck check, PinnedSources sources, Session session) {
    String sql = writer.write(probe, sources::relation, clock.instant()).text();
    try (Rows rows = session.query(sql, probe.types())) {
      var row = rows.next();
      session.confirm(sources.snapshots(check.tables()));
      return row == null ? List.of() : Arrays.asList(row);
    }
  }
}

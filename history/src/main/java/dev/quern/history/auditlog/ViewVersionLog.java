package dev.quern.history.auditlog;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.view.DefinitionVersion;
import dev.quern.model.view.ViewDefinition;
import dev.quern.state.StateDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** Keeps each version of each definition that has been served, and reports the changes. */
public final class ViewVersionLog {
  private static final System.Logger LOG = System.getLogger(ViewVersionLog.class.getName());

  /** A view is named after its file, so no name holds a slash. */
  private static final String BETWEEN_BASES = "/";

  private final StateDatabase state;
  private final AuditConfig config;
  private final Consumer<AuditEvent> auditLog;
  private final Clock clock;

  /** Until the first load, the rows marked as serving are those of the server's previous run. */
  private volatile boolean hasLoaded;

  ViewVersionLog(
      StateDatabase state, AuditConfig config, Consumer<AuditEvent> auditLog, Clock clock) {
    this.state = state;
    this.config = config;
    this.auditLog = auditLog;
    this.clock = clock;
  }

  /**
   * Records the views that are now served. A failure does not keep them from being served, and the
   * next load makes up for it.
   */
  public void serve(List<ViewDefinition> views) {
    try {
      state.transaction(db -> replace(db, views, clock.instant())).forEach(auditLog);
      hasLoaded = true;
    } catch (JdbiException | QuernException failure) {
      LOG.log(
          System.Logger.Level.WARNING,
          "Could not keep the versions of the views: {0}",
          failure.getMessage());
      auditLog.accept(
          AuditEvent.of(AuditKind.DEFINITION, clock.instant(), Actor.SERVER, "load", null)
              .failedWith(
                  ErrorCode.INTERNAL.name(),
                  "the versions could not be kept; the server's log has the cause"));
    }
  }

  /** Notes that the current versions are still served, so that a crash loses little of that. */
  public void keepUp(Handle db) {
    if (hasLoaded) {
      db.execute("UPDATE view_versions SET last_served_at = ? WHERE serving", clock.millis());
    }
  }

  /** Returns a view's versions, the last served first. A view that was removed still has them. */
  public List<ServedVersion> of(String view) {
    return state.transaction(
        db -> {
          keepUp(db);
          return db.select(
                  "SELECT * FROM view_versions WHERE view_name = ? ORDER BY serving DESC, last_served_at DESC, first_served_at DESC",
                  key(view))
              .map((row, context) -> served(row))
              .list();
        });
  }

  private List<AuditEvent> replace(Handle db, List<ViewDefinition> views, Instant now) {
    keepUp(db);
    Map<String, String> before = new TreeMap<>();
    db.select("SELECT view_name, view_version FROM view_versions WHERE serving")
        .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(served -> before.putIfAbsent(served.getKey(), served.getValue()));
    List<AuditEvent> changes = new ArrayList<>();
    for (ViewDefinition view : views) {
      String id = view.version().id();
      if (!id.equals(before.remove(key(view.name())))) {
        retire(db, key(view.name()));
        store(db, view, now);
        changes.add(change("load", view.name(), id, now));
      }
    }
    before.forEach(
        (view, id) -> {
          retire(db, view);
          changes.add(change("unload", view, id, now));
        });
    return changes;
  }

  private static void retire(Handle db, String view) {
    db.execute("UPDATE view_versions SET serving = FALSE WHERE view_name = ? AND serving", view);
  }

  private void store(Handle db, ViewDefinition view, Instant now) {
    List<DefinitionVersion.Base> bases = view.version().bases();
    db.createUpdate(
            """
            INSERT INTO view_versions VALUES (:view, :id, :yaml, :base, :baseId, :now, :now, TRUE)
            ON CONFLICT (view_name, view_version) DO UPDATE SET last_served_at = :now, serving = TRUE
            """)
        .bind("view", key(view.name()))
        .bind("id", view.version().id())
        .bind("yaml", view.version().text())
        .bind("base", joined(bases, DefinitionVersion.Base::view))
        .bind("baseId", joined(bases, DefinitionVersion.Base::version))
        .bind("now", now.toEpochMilli())
        .execute();
    db.createUpdate(
            """
            DELETE FROM view_versions WHERE view_name = :view AND view_version NOT IN (
              SELECT view_version FROM view_versions WHERE view_name = :view
              ORDER BY serving DESC, last_served_at DESC, first_served_at DESC LIMIT :most)
            """)
        .bind("view", key(view.name()))
        .bind("most", config.maxVersions())
        .execute();
  }

  private static AuditEvent change(String action, String view, String version, Instant now) {
    return AuditEvent.of(AuditKind.DEFINITION, now, Actor.SERVER, action, null)
        .about(AuditEvent.Use.only(view, version));
  }

  private static ServedVersion served(ResultSet row) throws SQLException {
    List<DefinitionVersion.Base> bases =
        Streams.zip(
                split(row.getString("base_view")),
                split(row.getString("base_version")),
                DefinitionVersion.Base::new)
            .toList();
    return new ServedVersion(
        new DefinitionVersion(row.getString("view_version"), row.getString("yaml"), bases),
        Instant.ofEpochMilli(row.getLong("first_served_at")),
        Instant.ofEpochMilli(row.getLong("last_served_at")),
        row.getBoolean("serving"));
  }

  private static @Nullable String joined(
      List<DefinitionVersion.Base> bases, Function<DefinitionVersion.Base, String> part) {
    return bases.isEmpty() ? null : bases.stream().map(part).collect(joining(BETWEEN_BASES));
  }

  private static Stream<String> split(@Nullable String joined) {
    return Stream.ofNullable(joined).flatMap(Splitter.on(BETWEEN_BASES)::splitToStream);
  }

  private static String key(String view) {
    return view.toLowerCase(Locale.ROOT);
  }
}

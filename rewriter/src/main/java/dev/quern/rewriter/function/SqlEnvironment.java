package dev.quern.rewriter.function;

import dev.quern.model.access.Identity;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.sql.Language;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The context that an expression's meaning depends on. In a definition, {@code now} is not a
 * constant. Only what a user wrote in a definition has a {@code catalog}, and only a query has a
 * {@code viewer}.
 *
 * @param onClockRead runs at each use of {@code now}, of which folding leaves no trace
 * @param parameters those of the view, by their names in lower case
 */
public record SqlEnvironment(
    Language language,
    ZoneId zone,
    Expr now,
    @Nullable Catalog catalog,
    @Nullable Identity viewer,
    Runnable onClockRead,
    Map<String, Expr> parameters) {

  @Override
  public Expr now() {
    onClockRead.run();
    return now;
  }

  public static SqlEnvironment ofQuery(ZoneId zone, Instant now) {
    return new SqlEnvironment(
        Language.QUERY, zone, Calls.instant(now), null, null, () -> {}, Map.of());
  }

  public static SqlEnvironment ofDefinition(ZoneId zone) {
    Expr now = new Call(Builtin.NOW, List.of(), DataType.TIMESTAMPTZ);
    return new SqlEnvironment(Language.DEFINITION, zone, now, null, null, () -> {}, Map.of());
  }

  /** Returns this environment with the warehouse's own functions available. */
  public SqlEnvironment withCatalog(Catalog warehouse) {
    return new SqlEnvironment(language, zone, now, warehouse, viewer, onClockRead, parameters);
  }

  public SqlEnvironment withViewer(Identity requester, Runnable whenClockIsRead) {
    return new SqlEnvironment(language, zone, now, catalog, requester, whenClockIsRead, parameters);
  }

  public SqlEnvironment withParameters(Map<String, Expr> byName) {
    return new SqlEnvironment(language, zone, now, catalog, viewer, onClockRead, byName);
  }

  boolean hasSketches() {
    return catalog != null && catalog.hasSketches();
  }

  public boolean isQuery() {
    return language == Language.QUERY;
  }
}

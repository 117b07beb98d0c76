package dev.quern.server.project;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Caches table schemas, so that a compilation sees each one unchanged, and can later tell whether
 * any has changed. An outage is not cached: it ends the compilation with {@code
 * WAREHOUSE_UNAVAILABLE}.
 */
public class CachingCatalog implements Catalog {
  private final Catalog live;
  private final Map<TableName, Lookup> inherited;
  private final Map<TableName, Lookup> lookups = new HashMap<>();
  private final Map<FunctionCall, Optional<EngineFunction>> functions = new HashMap<>();

  public CachingCatalog(Catalog live) {
    this(live, Map.of());
  }

  private CachingCatalog(Catalog live, Map<TableName, Lookup> inherited) {
    this.live = live;
    this.inherited = inherited;
  }

  private record Lookup(Optional<List<Column>> columns, @Nullable QuernException failure) {
    boolean isSameAs(Lookup other) {
      return columns.isPresent() == other.columns.isPresent()
          && Column.areAlike(columns.orElse(List.of()), other.columns.orElse(List.of()))
          && String.valueOf(failure).equals(String.valueOf(other.failure));
    }
  }

  @Override
  public boolean hasSketches() {
    return live.hasSketches();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    Lookup lookup =
        lookups.computeIfAbsent(
            table, name -> Optional.ofNullable(inherited.get(name)).orElseGet(() -> lookUp(name)));
    if (lookup.failure() != null) {
      throw lookup.failure();
    }
    return lookup.columns();
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    try {
      return functions.computeIfAbsent(call, live::function);
    } catch (QuernException e) {
      throw isOutage(e) ? outage(e) : e;
    }
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    try {
      return live.tablesNear(table);
    } catch (QuernException onlyAHint) {
      return List.of();
    }
  }

  /**
   * Returns a catalog for the next compilation, which asks only about tables that are new to it.
   */
  CachingCatalog successor() {
    return new CachingCatalog(live, Map.copyOf(lookups));
  }

  /** Returns a catalog with new schemas, if a table has appeared, gone or changed its columns. */
  Optional<CachingCatalog> updated() {
    Map<TableName, Lookup> now = Maps.toMap(lookups.keySet(), this::lookUp);
    boolean same =
        lookups.entrySet().stream()
            .allMatch(old -> requireNonNull(now.get(old.getKey())).isSameAs(old.getValue()));
    return same ? Optional.empty() : Optional.of(new CachingCatalog(live, now));
  }

  private Lookup lookUp(TableName table) {
    try {
      return new Lookup(live.columns(table), null);
    } catch (QuernException e) {
      if (isOutage(e)) {
        throw outage(e);
      }
      return new Lookup(Optional.empty(), e);
    }
  }

  private static boolean isOutage(QuernException failure) {
    return switch (failure.code()) {
      case WAREHOUSE_UNAVAILABLE, TIMEOUT, CANCELLED -> true;
      default -> false;
    };
  }

  private static QuernException outage(QuernException cause) {
    return new QuernException(ErrorCode.WAREHOUSE_UNAVAILABLE, cause.getMessage(), cause);
  }
}

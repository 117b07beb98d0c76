package dev.quern.migration.querylog;

import dev.quern.migration.imports.ViewMatch;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.view.MetricView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A catalog of just one view's tables, however fully their names are qualified. The other tables
 * that a log names are never looked up.
 */
record ViewCatalog(
    MetricView view,
    Catalog warehouse,
    Map<FunctionCall, Supplier<Optional<EngineFunction>>> probed)
    implements Catalog {
  @Override
  public boolean hasSketches() {
    return warehouse.hasSketches();
  }

  @Override
  public Optional<List<Column>> columns(TableName written) {
    return Optional.ofNullable(view.columnsOf(written))
        .or(
            () ->
                view.tables().entrySet().stream()
                    .filter(table -> ViewMatch.mayMean(written, table.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return List.of();
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    return probed.computeIfAbsent(call, this::probe).get();
  }

  /** A log repeats itself, so a refusal is remembered like an answer. */
  private Supplier<Optional<EngineFunction>> probe(FunctionCall call) {
    try {
      Optional<EngineFunction> answer = warehouse.function(call);
      return () -> answer;
    } catch (QuernException refusal) {
      return () -> {
        throw refusal;
      };
    }
  }
}

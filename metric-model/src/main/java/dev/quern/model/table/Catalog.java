package dev.quern.model.table;

import java.util.List;
import java.util.Optional;

/** What the warehouse holds, as far as compiling definitions needs to know. */
public interface Catalog {
  /** Returns whether the engine can store and merge the sketches of approximate aggregates. */
  boolean hasSketches();

  /**
   * Returns the columns of a table, or empty if there is no such table.
   *
   * @throws dev.quern.model.error.QuernException if the table exists but cannot be read
   */
  Optional<List<Column>> columns(TableName table);

  /** Returns the tables that a misspelt name may have meant. */
  List<TableName> tablesNear(TableName table);

  /**
   * Resolves a call of an engine's own scalar function, or returns empty for an unknown name.
   *
   * @throws dev.quern.model.error.QuernException with {@code UNSUPPORTED} if it is not scalar, or
   *     otherwise if it does not take the arguments
   */
  Optional<EngineFunction> function(FunctionCall call);
}

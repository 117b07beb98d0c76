package dev.quern.model.table;

import java.util.List;
import java.util.Optional;

/** What the warehouse holds, as far as compiling definitions needs to know. */
public interface Catalog {
  /** Whether the engine can store the sketches of approximate aggregates, and merge them. */
  boolean hasSketches();

  /**
   * The columns of a table, or empty if there is no such table.
   *
   * @throws dev.quern.model.error.QuernException if the table exists but cannot be read
   */
  Optional<List<Column>> columns(TableName table);

  /** Tables that a misspelt name may have meant. */
  List<TableName> tablesNear(TableName table);

  /**
   * One of the warehouse's own scalar functions, or empty if it has no function of that name.
   *
   * @throws dev.quern.model.error.QuernException with {@code UNSUPPORTED} if it is not scalar, or
   *     otherwise if it does not take the arguments
   */
  Optional<EngineFunction> function(FunctionCall call);
}

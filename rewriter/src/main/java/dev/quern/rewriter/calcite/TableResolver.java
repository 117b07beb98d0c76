package dev.quern.rewriter.calcite;

import dev.quern.model.error.QuernException;
import java.util.List;
import java.util.Optional;

/** Resolves the names of the tables that a statement may read. */
public interface TableResolver {
  Optional<List<String>> columnNames(List<String> table);

  /** Returns whether the tables are views, which may be called with arguments. */
  default boolean takesArguments() {
    return false;
  }

  /** Returns the error to report for a table that cannot be resolved. */
  QuernException unknown(List<String> table);
}

package dev.quern.migration.conversion;

import dev.quern.model.error.Location;
import dev.quern.model.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A metric view as text, with what replaces each of the tables that it was drafted from. */
public record DraftedView(String name, String yaml, List<Replacement> replacements) {
  /**
   * The MEASURE() query that gives an old table's rows.
   *
   * @param rollup the declared rollup that serves it
   * @param table null if the old query did not say which table it fills
   * @param notes what the data showed that its owner should know
   */
  public record Replacement(
      String rollup, @Nullable TableName table, Location origin, String sql, List<String> notes) {}
}

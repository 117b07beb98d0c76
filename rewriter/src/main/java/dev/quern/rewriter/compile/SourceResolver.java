package dev.quern.rewriter.compile;

import dev.quern.model.table.Catalog;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.plan.SourceQueries;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.rewriter.view.ViewSource;
import java.util.Collection;
import java.util.Optional;

/** Resolves the {@code source} of a view or a join to a table or a query. */
record SourceResolver(Catalog catalog, SqlEnvironment environment) {
  /** Resolves a source. If the name is unknown, {@code otherNames} are suggested too. */
  ViewSource resolve(String text, Collection<String> otherNames) {
    Optional<TableName> name = DefinitionNames.table(text);
    if (name.isEmpty()) {
      return SourceQueries.compile(text, catalog, environment);
    }
    TableName table = name.get();
    return new ViewSource.Table(
        table,
        catalog
            .columns(table)
            .orElseThrow(() -> SourceQueries.unknownTable(table, catalog, otherNames)));
  }
}

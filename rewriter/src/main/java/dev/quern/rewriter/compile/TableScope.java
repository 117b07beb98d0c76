package dev.quern.rewriter.compile;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.Column;
import dev.quern.model.view.Description;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.ViewSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The columns of a source or a join. Error messages call it {@code owner}. */
record TableScope(String owner, List<Dimension> all) {
  static TableScope of(ViewSource source, List<String> path) {
    List<Dimension> columns = new ArrayList<>();
    for (Column column : source.columns()) {
      Expr value = new SourceColumn(path, column.name(), column.type());
      columns.add(new Dimension(column.name(), value, Description.NONE, RequiredRoles.NONE));
    }
    String owner = source instanceof ViewSource.Table ? source.toString() : "the source query";
    return new TableScope(owner, columns);
  }

  TableScope needing(RequiredRoles requiredRoles) {
    return new TableScope(
        owner, all.stream().map(column -> column.requiring(requiredRoles)).toList());
  }

  Optional<Dimension> find(String name) {
    return all.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  QuernException unknown(String name, Collection<String> otherNames) {
    List<String> known = new ArrayList<>(otherNames);
    all.forEach(column -> known.add(column.name()));
    return new QuernException(
        ErrorCode.UNKNOWN_COLUMN,
        "Unknown column '" + name + "' in " + owner + Suggestions.didYouMean(name, known));
  }
}

package dev.quern.rewriter.plan;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import java.util.List;

/** The parameters and result columns of a statement. */
public record StatementSignature(
    List<Parameter> parameters, List<Column> columns, boolean isExplain) {
  /** A parameter's type, or that of its elements. */
  public record Parameter(DataType type, boolean isArray) {}
}

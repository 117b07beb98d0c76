package dev.quern.rewriter.view;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;

/** A dimension or a measure. */
public sealed interface ViewColumn permits Dimension, Measure {
  String name();

  /** Returns a dimension's expression, or a measure's formula. */
  Expr expr();

  RequiredRoles requiredRoles();

  default DataType type() {
    return expr().type();
  }
}

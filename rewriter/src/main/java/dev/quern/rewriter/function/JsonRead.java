package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Expr;

/** A way to read one value out of JSON text, whose path and type the syntax has fixed. */
public sealed interface JsonRead permits PathOperator, FromJson, VariantGet {
  Expr from(Expr value, SqlEnvironment environment);
}

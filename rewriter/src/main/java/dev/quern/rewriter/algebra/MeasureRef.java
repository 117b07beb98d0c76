package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;

/** A reference to a measure that no aggregation has evaluated yet. */
public record MeasureRef(String name, DataType type) implements Expr {}

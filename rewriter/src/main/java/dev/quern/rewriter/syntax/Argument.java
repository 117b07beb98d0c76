package dev.quern.rewriter.syntax;

import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One argument of a view in FROM. It has no name if it is given by position. */
public record Argument(@Nullable String name, SqlNode value) {}

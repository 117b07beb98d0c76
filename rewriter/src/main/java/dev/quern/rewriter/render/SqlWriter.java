package dev.quern.rewriter.render;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Writes relations as SQL. Equal relations give equal text, whatever their fields are called. */
public final class SqlWriter {
  private final Dialect dialect;

  public SqlWriter(Dialect dialect) {
    this.dialect = dialect;
  }

  /**
   * Writes a statement, with output columns {@code c0}, {@code c1} and so on.
   *
   * @param relations the FROM item that reads each source table
   */
  public EngineSql write(Relation relation, Function<TableName, String> relations, Instant now) {
    return write(relation, relations, UnaryOperator.identity(), now);
  }

  /** Writes a statement that reads Quern's own tables under the names from {@code stored}. */
  public EngineSql write(
      Relation relation,
      Function<TableName, String> relations,
      UnaryOperator<String> stored,
      Instant now) {
    StatementWriter statement = new StatementWriter(dialect, relations, stored, now);
    String text = statement.write(relation);
    return new EngineSql(text, statement.isRepeatable());
  }

  /** Returns the name of a statement's output column, and so of a stored table's column. */
  public static String columnName(int index) {
    return "c" + index;
  }
}

package dev.quern.model.view;

import dev.quern.model.error.Fault;
import dev.quern.model.table.DataType;
import java.util.List;

/**
 * A semantic model, whatever format it was written in: datasets, the ways from one to another, and
 * metrics over them.
 *
 * @param metrics those that no one dataset declares
 */
public record ModelDefinition(
    List<Dataset> datasets, List<Relationship> relationships, List<Member> metrics) {

  /** A table or a query, with the fields and the metrics that are declared on it. */
  public record Dataset(Snippet name, Sql source, List<Member> fields, List<Member> metrics) {}

  /** A foreign key. Its columns are fields or source columns, and are paired in order. */
  public record Relationship(Snippet name, End from, End to, Cardinality cardinality) {}

  /** One side of a relationship. */
  public record End(Snippet dataset, List<Snippet> columns) {}

  /** How many rows of a relationship's first dataset go with how many of its second. */
  public enum Cardinality {
    MANY_TO_ONE,
    ONE_TO_MANY,
    ONE_TO_ONE,
    MANY_TO_MANY
  }

  /**
   * A field or a metric.
   *
   * @param declaredType what catalogs show if the expression is invalid, and so has no type
   */
  public record Member(
      Snippet name, Expression expression, DataType declaredType, Description description) {}

  /** What a field or a metric computes. */
  public sealed interface Expression {}

  /** SQL text, with the dialect that it is to be read in. */
  public record Sql(Snippet text, Dialect dialect) implements Expression {}

  /** What could not be read. Only the queries that need it fail. */
  public record Unreadable(Fault fault) implements Expression {}

  /** The dialects that can be read, the preferred one first. */
  public enum Dialect {
    STANDARD,
    SPARK
  }
}

package dev.quern.bi.backend;

import dev.quern.bi.type.Parameter;
import dev.quern.sql.SqlText;
import java.util.List;

/** A statement, with one parameter for each number up to its highest {@code $n}. */
public record Query(SqlText statement, List<Parameter> parameters, Caller caller) {
  public String sql() {
    return statement.text();
  }
}

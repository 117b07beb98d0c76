package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.sql.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** A parsed statement, and what its client has been told of it. */
public final class ParsedStatement {
  /** pgjdbc knows this message, and prepares the statement again. */
  public static final String CHANGED = "cached plan must not change result type";

  private static final int MOST_PARAMETERS = 65_535;

  final SqlText statement;
  final Command command;
  private List<PgType> parameterTypes;
  private @Nullable List<ResultColumn> promised;

  ParsedStatement(SqlText statement, List<PgType> declared) {
    this.statement = statement;
    this.command = CommandBuilder.build(statement);
    int count = command instanceof Command.Prepare ? 0 : parameterCount(statement);
    List<PgType> types = new ArrayList<>(declared);
    types.addAll(Collections.nCopies(Math.max(0, count - declared.size()), PgType.UNKNOWN));
    this.parameterTypes = List.copyOf(types);
  }

  /**
   * Returns the parameters' types, with {@code UNKNOWN} for those that are neither declared nor
   * inferred yet.
   */
  public List<PgType> parameterTypes() {
    return parameterTypes;
  }

  /** Returns the highest {@code $n} in a statement. The protocol does not bind {@code ?}. */
  static int parameterCount(SqlText statement) {
    int count = 0;
    for (Map.Entry<Token, Integer> parameter : statement.parameters().entrySet()) {
      String written = parameter.getKey().getText();
      if (written.startsWith("$")) {
        if (parameter.getValue() < 1 || parameter.getValue() > MOST_PARAMETERS) {
          throw new PgException(SqlState.UNDEFINED_PARAMETER, "there is no parameter " + written);
        }
        count = Math.max(count, parameter.getValue());
      }
    }
    return count;
  }

  void infer(List<PgType> inferred) {
    List<PgType> types = new ArrayList<>(parameterTypes);
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i) == PgType.UNKNOWN) {
        types.set(i, i < inferred.size() ? inferred.get(i) : PgType.TEXT);
      }
    }
    parameterTypes = List.copyOf(types);
  }

  void promise(List<ResultColumn> columns) {
    promised = columns;
  }

  /**
   * Returns the columns in which to send a result to a client that already has their description. A
   * parameter's value or an edit to a view can change the actual ones.
   */
  List<ResultColumn> asPromised(List<ResultColumn> actual) {
    List<ResultColumn> expected = promised;
    if (expected == null) {
      return actual;
    }
    boolean fits =
        expected.size() == actual.size()
            && IntStream.range(0, actual.size())
                .allMatch(i -> holds(expected.get(i), actual.get(i)));
    if (!fits) {
      throw new PgException(SqlState.FEATURE_NOT_SUPPORTED, CHANGED);
    }
    return expected;
  }

  private static boolean holds(ResultColumn expected, ResultColumn actual) {
    boolean widens =
        switch (expected.type()) {
          case NUMERIC, FLOAT8 -> actual.type().isNumber();
          case INT8 -> actual.type() == PgType.INT4;
          default -> false;
        };
    return expected.name().equals(actual.name()) && (expected.type() == actual.type() || widens);
  }
}

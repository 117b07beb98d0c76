package dev.quern.warehouse.jdbc;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.FunctionCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Calls a function on placeholder arguments, so that an engine can tell the type of its result. */
public final class FunctionProbe {
  private final FunctionCall call;
  private final List<String> arguments = new ArrayList<>();
  private final List<String> columns = new ArrayList<>(List.of("1 AS one"));

  /** Columns stand for the values, since an engine may fold a call on NULL and lose its type. */
  public FunctionProbe(FunctionCall call, Function<DataType, String> typeNames) {
    this.call = call;
    for (FunctionCall.Argument argument : call.arguments()) {
      String type = typeNames.apply(argument.type());
      if (argument.type().equals(DataType.OTHER)) {
        arguments.add("NULL");
      } else if (argument.constant() != null) {
        arguments.add("CAST(" + Sql.text(argument.constant()) + " AS " + type + ")");
      } else {
        String column = "a" + columns.size();
        columns.add("CAST(NULL AS " + type + ") AS " + column);
        arguments.add(column);
      }
    }
  }

  /** Returns a query without rows whose one column is the call. */
  private String query() {
    return "SELECT %s(%s) AS result FROM (SELECT %s) AS arguments WHERE false"
        .formatted(Sql.name(call.name()), String.join(", ", arguments), String.join(", ", columns));
  }

  /** Asks the engine about the query, and blames the call if the engine refuses it. */
  public <T> T ask(Function<String, T> question) {
    try {
      return question.apply(query());
    } catch (QuernException e) {
      if (e.code().blame() == ErrorCode.Blame.WAREHOUSE || e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      throw new QuernException(
          ErrorCode.TYPE_MISMATCH, "The warehouse refuses " + call + ": " + e.getMessage(), e);
    }
  }

  public static QuernException notScalar(FunctionCall call) {
    return new QuernException(
        ErrorCode.UNSUPPORTED,
        "engine."
            + call.name()
            + " is an aggregate, window or table function; only scalar functions can be called");
  }
}

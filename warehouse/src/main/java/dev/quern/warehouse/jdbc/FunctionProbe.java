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
  private FunctionProbe() {}

  /**
   * Returns the type of a call, and blames the call if the engine refuses it.
   *
   * @param typeOf asks the engine for the type of the one column of a query without rows
   */
  public static DataType resultType(
      FunctionCall call, Function<DataType, String> typeNames, Function<String, DataType> typeOf) {
    try {
      return typeOf.apply(query(call, typeNames));
    } catch (QuernException e) {
      if (e.code().blame() == ErrorCode.Blame.WAREHOUSE || e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      throw new QuernException(
          ErrorCode.TYPE_MISMATCH, "The warehouse refuses " + call + ": " + e.getMessage(), e);
    }
  }

  /** Columns stand for the values, since an engine may fold a call on NULL and lose its type. */
  private static String query(FunctionCall call, Function<DataType, String> typeNames) {
    List<String> arguments = new ArrayList<>();
    List<String> columns = new ArrayList<>(List.of("1 AS one"));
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
    return "SELECT %s(%s) AS result FROM (SELECT %s) AS arguments WHERE false"
        .formatted(Sql.name(call.name()), String.join(", ", arguments), String.join(", ", columns));
  }

  public static QuernException notScalar(FunctionCall call) {
    return new QuernException(
        ErrorCode.UNSUPPORTED,
        "engine."
            + call.name()
            + " is an aggregate, window or table function; only scalar functions can be called");
  }
}

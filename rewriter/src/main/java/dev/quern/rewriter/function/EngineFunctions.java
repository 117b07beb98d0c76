package dev.quern.rewriter.function;

import dev.quern.model.table.Catalog;
import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Resolves {@code engine.name(...)}, the warehouse's own scalar function. */
public final class EngineFunctions {
  private static final String PREFIX = "engine.";
  private static final Pattern NAME = Pattern.compile("[a-z_][a-z0-9_]{0,62}");

  private EngineFunctions() {}

  public static boolean isQualified(String name) {
    return name.startsWith(PREFIX);
  }

  public static Expr call(String qualified, List<Expr> operands, SqlEnvironment environment) {
    Catalog catalog = environment.catalog();
    if (catalog == null) {
      throw QueryErrors.unknownFunction(
          qualified + " can be called only in a view's definition, not in a query");
    }
    String name = qualified.substring(PREFIX.length());
    List<Expr> args = operands.stream().map(Casts::toColumn).toList();
    FunctionCall call =
        new FunctionCall(name, args.stream().map(EngineFunctions::argument).toList());
    Optional<EngineFunction> found =
        NAME.matcher(name).matches() ? catalog.function(call) : Optional.empty();
    if (found.isEmpty()) {
      throw QueryErrors.unknownFunction("The warehouse has no function '" + name + "'");
    }
    EngineFunction function = found.get();
    DataType type = function.result().is(DataType.Kind.UNKNOWN) ? DataType.TEXT : function.result();
    Operator own = new Operator.Native(name, !function.deterministic());
    // Without an argument's type, the engine can only guess the result's. Going through text makes
    // a fractional result fail rather than become an integer.
    return type.isInteger() && args.stream().anyMatch(arg -> arg.type().equals(DataType.OTHER))
        ? Calls.cast(new Call(own, args, DataType.TEXT), type)
        : new Call(own, args, type);
  }

  /** Passes constants on, since they can decide the type, but not times, whose text varies. */
  private static FunctionCall.Argument argument(Expr value) {
    Object constant =
        value.type().isTemporal() ? null : Literal.valueOf(value, Object.class).orElse(null);
    return new FunctionCall.Argument(value.type(), constant == null ? null : constant.toString());
  }
}

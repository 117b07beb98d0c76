package dev.quern.rewriter.function;

import com.google.common.collect.Sets;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Resolves scalar functions and operators by name. Operators are named by their SQL spelling. */
public final class ScalarFunctions {
  private static final FunctionRegistry REWRITES = new FunctionRegistry();

  /** PostgreSQL types these as fractions, so dividing their results does not truncate. */
  private static final Set<String> NEVER_INTEGERS =
      Set.of("extract", "ceil", "ceiling", "floor", "round", "trunc", "sign", "div");

  static {
    Comparisons.register(REWRITES);
    ArithmeticOperators.register(REWRITES);
    TextFunctions.register(REWRITES);
    LetterCase.register(REWRITES);
    PaddedText.register(REWRITES);
    TimeFunctions.register(REWRITES);
    TimeParts.register(REWRITES);
    ConditionalFunctions.register(REWRITES);
    NumberFunctions.register(REWRITES);
    SubstringFunctions.register(REWRITES);
    ArrayFunctions.register(REWRITES);
    JsonFunctions.register(REWRITES);
    RegexFunctions.register(REWRITES);
    CalendarFunctions.register(REWRITES);
    TimeConversions.register(REWRITES);
    ViewerFunctions.register(REWRITES);
    FormatFunctions.register(REWRITES);
    PeriodFunctions.register(REWRITES);
  }

  private ScalarFunctions() {}

  public static Expr call(String name, List<Expr> args, SqlEnvironment environment) {
    return EnumOrder.call(
        name, args, values -> TextOrigins.result(name, values, resolve(name, values, environment)));
  }

  private static Expr resolve(String name, List<Expr> args, SqlEnvironment environment) {
    Optional<Expr> member = NestedFunctions.call(new Arguments(name, args, environment));
    if (member.isPresent()) {
      return member.get();
    }
    Rewrite rewrite = REWRITES.find(name);
    if (rewrite == null && !FunctionTable.names().contains(name)) {
      throw unknown(name);
    }
    List<Expr> plain = TextCollation.asOperands(name, args, environment);
    var arguments =
        new Arguments(name, PaddedText.asOperands(name, plain, environment), environment);
    Expr called = rewrite == null ? FunctionTable.call(arguments) : rewrite.apply(arguments);
    Expr result = TextCollation.result(name, args, called);
    return environment.isQuery() && NEVER_INTEGERS.contains(name)
        ? NumberCasts.asFraction(result)
        : result;
  }

  static Set<String> names() {
    return Sets.union(REWRITES.names(), FunctionTable.names());
  }

  public static QuernException unknown(String name) {
    if (name.equals(GenerateSeries.FUNCTION)) {
      return QueryErrors.unsupported(
          "generate_series can stand in FROM, or once in a select list without window functions");
    }
    List<String> known =
        Sets.union(names(), AggregateFunctions.names()).stream()
            .filter(other -> Character.isLowerCase(other.charAt(0)) && !other.equals("agg"))
            .toList();
    return QueryErrors.unknownFunction(
        "Unknown function '" + name + "'" + Suggestions.didYouMean(name, known));
  }
}

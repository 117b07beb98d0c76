package dev.quern.rewriter.function;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Expr;

/** A function or operator that is expressed through others. */
@FunctionalInterface
interface Rewrite {
  Expr apply(Arguments args);

  /** Another name for an entry of the function table. */
  static Rewrite alias(String entry) {
    return args -> FunctionTable.call(entry, args);
  }

  static Rewrite byLanguage(Rewrite query, Rewrite definition) {
    return args -> (args.isQuery() ? query : definition).apply(args);
  }

  /** For a name that PostgreSQL reads otherwise. */
  static Rewrite inDefinitions(Rewrite rewrite) {
    return byLanguage(refusal("a metric view's definition"), rewrite);
  }

  /** For a name that Spark reads otherwise. */
  static Rewrite inQueries(Rewrite rewrite) {
    return byLanguage(rewrite, refusal("a query"));
  }

  private static Rewrite refusal(String place) {
    return args -> {
      throw new QuernException(
          ErrorCode.UNKNOWN_FUNCTION, "'" + args.name() + "' can only be used in " + place);
    };
  }
}

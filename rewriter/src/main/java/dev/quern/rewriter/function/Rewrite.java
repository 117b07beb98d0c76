package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.QueryErrors;

/** A function or operator that is expressed through others. */
@FunctionalInterface
interface Rewrite {
  Expr apply(Arguments args);

  /** Returns a rewrite that calls an entry of the function table under another name. */
  static Rewrite alias(String entry) {
    return args -> FunctionTable.call(entry, args);
  }

  static Rewrite byLanguage(Rewrite query, Rewrite definition) {
    return args -> (args.isQuery() ? query : definition).apply(args);
  }

  /** Allows a function only in definitions, because PostgreSQL gives its name another meaning. */
  static Rewrite inDefinitions(Rewrite rewrite) {
    return byLanguage(refusal("a metric view's definition"), rewrite);
  }

  /** Allows a function only in queries, because Spark gives its name another meaning. */
  static Rewrite inQueries(Rewrite rewrite) {
    return byLanguage(rewrite, refusal("a query"));
  }

  private static Rewrite refusal(String place) {
    return args -> {
      throw QueryErrors.unknownFunction("'" + args.name() + "' can only be used in " + place);
    };
  }
}

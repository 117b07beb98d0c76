package dev.quern.rewriter.calcite;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.syntax.Argument;
import dev.quern.rewriter.syntax.ParsedSql;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;

/** Translates Calcite's messages into coded errors, with a suggestion for a misspelt name. */
record ValidationErrors(ParsedSql parsed, TableResolver tables, List<String> columnNames) {
  private static final Pattern NO_TABLE =
      Pattern.compile("Object '(.*)' not found.*", Pattern.DOTALL);
  private static final Pattern NO_COLUMN =
      Pattern.compile("(?:Column|Unknown identifier) '(.*?)'(?: not found.*)?", Pattern.DOTALL);
  private static final Pattern NOT_GROUPED =
      Pattern.compile("Expression '(.*)' is not being grouped", Pattern.DOTALL);

  private static final Pattern OUTER_NOT_GROUPED =
      Pattern.compile("Identifier '(.*)' is not a group expr", Pattern.DOTALL);

  /** Returns the error for a statement that Calcite validated and then failed to convert. */
  static QuernException ofConversion(Throwable failure) {
    Matcher ungrouped = OUTER_NOT_GROUPED.matcher(String.valueOf(failure.getMessage()));
    return ungrouped.matches()
        ? new QuernException(
            ErrorCode.INVALID_QUERY,
            "A subquery reads '" + ungrouped.group(1) + "', which must then be named in GROUP BY",
            failure)
        : new QuernException(
            ErrorCode.UNSUPPORTED,
            "The statement combines subqueries, grouping or windows in a way that is not supported",
            failure);
  }

  QuernException translate(CalciteContextException failure) {
    QuernException error = restate(String.valueOf(requireNonNull(failure.getCause()).getMessage()));
    return failure.getPosLine() > 0
        ? error.at(new Position(failure.getPosLine(), failure.getPosColumn()))
        : error;
  }

  /** A call with no named argument is more likely one of a function than of a misspelt view. */
  private QuernException unknownTable(String key) {
    List<String> name = parsed.tables().getOrDefault(key, List.of(key));
    QuernException unknown = tables.unknown(name);
    List<Argument> arguments = parsed.arguments().get(key);
    if (arguments == null) {
      return unknown;
    }
    String refusal =
        "Reading from a function such as " + String.join(".", name) + "() is not supported";
    if (!tables.takesArguments()) {
      return QueryErrors.unsupported(refusal);
    }
    return unknown.code() == ErrorCode.UNKNOWN_VIEW
            && arguments.stream().allMatch(each -> each.name() == null)
        ? QueryErrors.unsupported(refusal + ". " + unknown.getMessage())
        : unknown;
  }

  private QuernException restate(String message) {
    Matcher table = NO_TABLE.matcher(message);
    if (table.matches()) {
      return unknownTable(table.group(1));
    }
    Matcher column = NO_COLUMN.matcher(message);
    if (column.matches()) {
      String name = column.group(1);
      String hint =
          columnNames.stream().anyMatch(name::equalsIgnoreCase)
              ? " here; the table or subquery that it is read from does not have it"
              : Suggestions.didYouMean(name, columnNames);
      return new QuernException(ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + name + "'" + hint);
    }
    Matcher ungrouped = NOT_GROUPED.matcher(message);
    String advice = "' must be in GROUP BY or in an aggregate; a measure goes in MEASURE()";
    return QueryErrors.invalidQuery(
        ungrouped.matches() ? "'" + ungrouped.group(1) + advice : message);
  }
}

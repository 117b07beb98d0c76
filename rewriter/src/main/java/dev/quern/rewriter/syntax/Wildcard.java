package dev.quern.rewriter.syntax;

import dev.quern.model.error.QuernException;
import dev.quern.sql.Language;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLimits;
import dev.quern.sql.SqlParser;
import dev.quern.sql.SqlParser.WildcardContext;
import dev.quern.sql.SqlText;
import java.util.List;
import java.util.Optional;

/** A dimension such as {@code customer.* EXCEPT (phone)}. The table is empty for a bare star. */
public record Wildcard(List<String> table, List<String> except) {

  /** Returns empty if the text is an ordinary expression. */
  public static Optional<Wildcard> parse(String text) {
    SqlText sql = SqlText.of(text, Language.DEFINITION);
    if (!startsWithStar(sql)) {
      return Optional.empty();
    }
    WildcardContext wildcard = sql.parse(SqlParser::wildcard);
    return Optional.of(
        new Wildcard(
            wildcard.qualifiedName() == null ? List.of() : Quoting.parts(wildcard.qualifiedName()),
            wildcard.label().stream().map(Quoting::name).toList()));
  }

  private static boolean startsWithStar(SqlText sql) {
    try {
      SqlLimits.DEFAULT.check(sql);
      return sql.parse(SqlParser::selectItem).star != null;
    } catch (QuernException leftToTheExpression) {
      return false;
    }
  }
}

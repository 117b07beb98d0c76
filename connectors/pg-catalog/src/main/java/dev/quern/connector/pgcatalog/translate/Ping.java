package dev.quern.connector.pgcatalog.translate;

import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.sql.Language;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser.SelectContext;
import dev.quern.sql.SqlParser.SelectItemContext;
import dev.quern.sql.SqlText;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** A SELECT of one small whole number or one text, with which pools test a connection. */
public record Ping(ResultColumn column, Object value) {
  /** {@code SELECT 1 AS one} is the longest. */
  private static final int MOST_TOKENS = 4;

  public static Optional<Ping> of(SqlText statement) {
    if (statement.tokens().size() > MOST_TOKENS) {
      return Optional.empty();
    }
    // A SELECT with two children has the keyword and one item.
    return Translation.tryParse(statement)
        .map(ParseTrees::unwrap)
        .filter(query -> query instanceof SelectContext && query.getChildCount() == 2)
        .flatMap(select -> of(((SelectContext) select).selectItem(0)));
  }

  private static Optional<Ping> of(SelectItemContext item) {
    if (item.expression() == null || item.expression().getStart() != item.expression().getStop()) {
      return Optional.empty();
    }
    Token value = item.getStart();
    String name = QueryTranslator.alias(item).orElse(Fragment.UNNAMED);
    if (value.getType() == SqlLexer.STRING) {
      String text = Quoting.string(value.getText(), Language.QUERY);
      return Optional.of(new Ping(new ResultColumn(name, PgType.TEXT), text));
    }
    return value.getText().matches("\\d{1,9}")
        ? Optional.of(
            new Ping(new ResultColumn(name, PgType.INT4), Integer.valueOf(value.getText())))
        : Optional.empty();
  }
}

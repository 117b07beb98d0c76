package dev.quern.migration.imports;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.sql.Language;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser;
import dev.quern.sql.SqlParser.InsertSelectContext;
import dev.quern.sql.SqlParser.IntoContext;
import dev.quern.sql.SqlParser.TargetContext;
import dev.quern.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a script, without what CREATE or INSERT wraps around its query.
 *
 * @param line where {@code sql} starts
 * @param target the table or view that it fills
 * @param columns the names that it lists for the target's columns
 * @param sql the query, or else the whole statement
 */
public record ScriptStatement(
    Kind kind, int line, @Nullable TableName target, List<String> columns, String sql) {
  private static final Set<String> HOUSEKEEPING =
      Set.of(
          "create drop alter truncate delete grant revoke comment analyze vacuum refresh begin start commit end set reset use"
              .split(" "));

  /** What a statement does with its query. */
  public enum Kind {
    SELECT,
    /** The target's columns take the query's names. */
    CREATE,
    /** The target's columns are filled by position. */
    INSERT,
    /** It has no query and computes nothing, like DROP, GRANT or CREATE INDEX. */
    HOUSEKEEPING,
    /** It deletes some of a table's rows, where a rebuild would delete all. */
    PARTIAL_DELETE,
    OTHER
  }

  /** Returns the statements of a script in order. Their queries are not parsed, so none fails. */
  public static List<ScriptStatement> split(String script) {
    List<ScriptStatement> statements = new ArrayList<>();
    int[] characters = script.codePoints().toArray();
    int counted = 0;
    int linesBefore = 0;
    for (SqlText text : SqlText.of(script, Language.QUERY).statements()) {
      while (counted < text.offset()) {
        linesBefore += characters[counted++] == '\n' ? 1 : 0;
      }
      ScriptStatement read = read(text);
      statements.add(
          new ScriptStatement(
              read.kind, linesBefore + read.line, read.target, read.columns, read.sql));
    }
    return statements;
  }

  private static ScriptStatement read(SqlText text) {
    return parse(text, SqlParser::createAs)
        .map(create -> filling(Kind.CREATE, create.target(), create.queryText()))
        .or(() -> parse(text, SqlParser::insertSelect).map(ScriptStatement::insert))
        .or(() -> parse(text, SqlParser::selectInto).map(select -> selectInto(text, select.into())))
        .orElseGet(() -> withoutTarget(text));
  }

  private static ScriptStatement insert(InsertSelectContext insert) {
    boolean byName = insert.matching != null && Quoting.name(insert.matching).equals("name");
    return filling(byName ? Kind.CREATE : Kind.INSERT, insert.target(), insert.insertedQuery());
  }

  private static ScriptStatement filling(Kind kind, TargetContext target, ParserRuleContext query) {
    return new ScriptStatement(
        kind,
        query.getStart().getLine(),
        table(target),
        target.targetColumn().stream().map(column -> name(column.getStart())).toList(),
        between(query.getStart(), query.getStop()));
  }

  /** Blanks take the place of the INTO clause, so that errors keep their lines. */
  private static ScriptStatement selectInto(SqlText text, IntoContext into) {
    Token first = text.tokens().get(0);
    String clause = between(into.getStart(), into.getStop());
    int end = between(first, into.getStop()).length();
    var query = new StringBuilder(whole(text));
    query.replace(end - clause.length(), end, clause.replaceAll("\\S", " "));
    return new ScriptStatement(
        Kind.CREATE, first.getLine(), table(into.target()), List.of(), query.toString());
  }

  private static ScriptStatement withoutTarget(SqlText text) {
    Token first = text.tokens().get(0);
    Kind kind;
    if (text.isQuery()) {
      kind = Kind.SELECT;
    } else if (parse(text, SqlParser::deleteWhere).isPresent()) {
      kind = Kind.PARTIAL_DELETE;
    } else {
      String verb = first.getText().toLowerCase(Locale.ROOT);
      kind = HOUSEKEEPING.contains(verb) ? Kind.HOUSEKEEPING : Kind.OTHER;
    }
    return new ScriptStatement(kind, first.getLine(), null, List.of(), whole(text));
  }

  private static <T extends ParserRuleContext> Optional<T> parse(
      SqlText text, Function<SqlParser, T> rule) {
    try {
      return Optional.of(text.parse(rule));
    } catch (QuernException anotherKind) {
      return Optional.empty();
    }
  }

  private static TableName table(TargetContext target) {
    return new TableName(target.parts.stream().map(ScriptStatement::name).toList());
  }

  /** Any token may stand for a name here, so only one in plain, closed quotes is unquoted. */
  private static String name(Token name) {
    String text = name.getText().toLowerCase(Locale.ROOT);
    return name.getType() == SqlLexer.QUOTED_NAME && !text.startsWith("u")
        ? Quoting.name(text)
        : text;
  }

  private static String whole(SqlText text) {
    return between(text.tokens().get(0), text.tokens().get(text.tokens().size() - 1));
  }

  private static String between(Token first, Token last) {
    return first.getInputStream().getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
  }
}

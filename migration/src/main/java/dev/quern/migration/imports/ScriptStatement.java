package dev.quern.migration.imports;

import static dev.quern.migration.imports.Spelling.word;

import dev.quern.model.table.TableName;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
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
  private static final String HOUSEKEEPING =
      "create|drop|alter|truncate|delete|grant|revoke|comment|analyze|vacuum|refresh|begin|start|commit|end|set|reset|use";

  /** What a statement does with its query. */
  public enum Kind {
    SELECT,
    CREATE,
    INSERT,
    /** It has none and computes nothing, like DROP, GRANT or CREATE INDEX. */
    HOUSEKEEPING,
    OTHER
  }

  /** The statements of a text, in order. Nothing in it is an error yet. */
  public static List<ScriptStatement> split(String script) {
    List<ScriptStatement> statements = new ArrayList<>();
    List<? extends Token> tokens = Spelling.tokens(script);
    int start = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      if (i == tokens.size() || word(tokens, i).equals(";")) {
        if (i > start) {
          statements.add(of(tokens.subList(start, i)));
        }
        start = i + 1;
      }
    }
    return statements;
  }

  /** Whether it deletes some of a table's rows, where a rebuild would delete all. */
  public boolean deletesSomeRows() {
    List<? extends Token> tokens = Spelling.tokens(sql);
    return word(tokens, 0).equals("delete") && outermost(tokens, "where") > 0;
  }

  private static ScriptStatement of(List<? extends Token> tokens) {
    String verb = word(tokens, 0);
    int as = verb.equals("create") ? outermost(tokens, "as") : -1;
    int noun = Math.max(outermost(tokens, "table"), outermost(tokens, "view"));
    if (as > 0 && noun > 0 && noun + 1 < as && as + 1 < tokens.size()) {
      int name = noun + (word(tokens, noun + 1).equals("if") ? 4 : 1);
      return filling(Kind.CREATE, tokens, name, as + 1);
    }
    if (verb.equals("insert")) {
      int name = word(tokens, 2).equals("table") ? 3 : 2;
      for (int i = name + 1; i < tokens.size(); i++) {
        if (word(tokens, word(tokens, i).equals("(") ? i + 1 : i).matches("select|with")) {
          // DuckDB's BY NAME takes the query's names, as CREATE does.
          return filling(
              word(tokens, i - 2).equals("by") && word(tokens, i - 1).equals("name")
                  ? Kind.CREATE
                  : Kind.INSERT,
              tokens,
              name,
              i);
        }
      }
    }
    int into = verb.matches("select|with") ? outermost(tokens, "into") : -1;
    int from = outermost(tokens, "from");
    if (into > 0 && from > into + 1 && !word(tokens, into - 1).equals("insert")) {
      return selectInto(tokens, into, from);
    }
    Kind kind =
        verb.matches("select|with|\\(")
            ? Kind.SELECT
            : verb.matches(HOUSEKEEPING) ? Kind.HOUSEKEEPING : Kind.OTHER;
    return new ScriptStatement(
        kind,
        tokens.get(0).getLine(),
        null,
        List.of(),
        Spelling.between(tokens.get(0), tokens.get(tokens.size() - 1)));
  }

  /** PostgreSQL's other way to write CREATE TABLE AS. */
  private static ScriptStatement selectInto(List<? extends Token> tokens, int into, int from) {
    int name = into + 1;
    while (name + 1 < from && word(tokens, name).matches("temp|temporary|unlogged|table")) {
      name++;
    }
    ScriptStatement whole = filling(Kind.CREATE, tokens, name, 0);
    int start = Spelling.between(tokens.get(0), tokens.get(into)).length() - "into".length();
    int end = Spelling.between(tokens.get(0), tokens.get(from - 1)).length();
    String blank = whole.sql.substring(start, end).replaceAll("\\S", " ");
    return new ScriptStatement(
        Kind.CREATE,
        whole.line,
        whole.target,
        List.of(),
        new StringBuilder(whole.sql).replace(start, end, blank).toString());
  }

  private static ScriptStatement filling(
      Kind kind, List<? extends Token> tokens, int name, int query) {
    List<String> parts = new ArrayList<>(List.of(unquoted(word(tokens, name))));
    int next = name + 1;
    for (; word(tokens, next).equals("."); next += 2) {
      parts.add(unquoted(word(tokens, next + 1)));
    }
    List<String> columns = new ArrayList<>();
    for (; next < query && word(tokens, next).equals(columns.isEmpty() ? "(" : ","); next += 2) {
      columns.add(unquoted(word(tokens, next + 1)));
    }
    int last = tokens.size() - 1;
    int with = last - (word(tokens, last - 1).equals("no") ? 2 : 1);
    if (with > query && word(tokens, with).equals("with") && word(tokens, last).equals("data")) {
      last = with - 1;
    }
    return new ScriptStatement(
        kind,
        tokens.get(query).getLine(),
        new TableName(parts),
        columns,
        Spelling.between(tokens.get(query), tokens.get(last)));
  }

  /** The first place of a word outside all parentheses, or -1. */
  private static int outermost(List<? extends Token> tokens, String sought) {
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      String word = word(tokens, i);
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      if (depth == 0 && word.equals(sought)) {
        return i;
      }
    }
    return -1;
  }

  private static String unquoted(String name) {
    return name.matches("(?s)([\"`]).+\\1")
        ? name.substring(1, name.length() - 1)
            .replace(name.substring(0, 1).repeat(2), name.substring(0, 1))
        : name;
  }
}

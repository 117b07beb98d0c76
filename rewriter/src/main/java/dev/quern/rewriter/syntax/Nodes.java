package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.Language;
import dev.quern.rewriter.syntax.SqlGrammarParser.QualifiedNameContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.StatementContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes the nodes of one syntax tree, and collects the constants and tables that it mentions. */
final class Nodes {
  private final Tokens tokens;
  private final Map<Constant, Integer> indexes = new HashMap<>();
  private final List<Function<Tokens, Literal>> sources = new ArrayList<>();
  private final Set<Token> replaceable = new HashSet<>();
  private final Map<String, List<String>> tables = new LinkedHashMap<>();
  private final Set<String> doubleQuoted = new LinkedHashSet<>();

  /** Constants that the grammar implies stay apart from written ones, whose values may change. */
  private record Constant(Literal value, boolean isWritten) {}

  Nodes(Tokens tokens) {
    this.tokens = tokens;
  }

  Language language() {
    return tokens.language();
  }

  ParsedSql finish(SqlNode tree, ParserRuleContext root) {
    Trees.requireBounded(tree);
    boolean explain = root instanceof StatementContext statement && statement.EXPLAIN() != null;
    List<Integer> builtIn =
        tokens.stream().getTokens().stream()
            .filter(token -> Tokens.isConstant(token) && !replaceable.contains(token))
            .map(Token::getTokenIndex)
            .toList();
    return new ParsedSql(tree, new Constants(sources, builtIn), tables, doubleQuoted, explain);
  }

  /** Whether the statement has the word anywhere. */
  boolean mentions(String word) {
    return tokens.sql().toLowerCase(Locale.ROOT).contains(word);
  }

  /** The one token that a node has within any parentheses. */
  Optional<Token> onlyToken(ParserRuleContext node) {
    int first = node.getStart().getTokenIndex();
    int last = node.getStop().getTokenIndex();
    while (first < last && tokens.text(first).equals("(") && tokens.text(last).equals(")")) {
      first++;
      last--;
    }
    return first == last ? Optional.of(tokens.stream().get(first)) : Optional.empty();
  }

  String string(Token token) {
    return Quoting.string(token.getText(), language());
  }

  int indexOf(Literal implied) {
    return indexOf(new Constant(implied, false), any -> implied);
  }

  int indexOf(Token written) {
    if (!Tokens.isConstant(written)) {
      return indexOf(tokens.literal(written));
    }
    if (written.getText().startsWith("\"")) {
      doubleQuoted.add(string(written));
    }
    replaceable.add(written);
    int place = written.getTokenIndex();
    return indexOf(
        new Constant(tokens.literal(written), true), statement -> statement.literal(place));
  }

  private int indexOf(Constant constant, Function<Tokens, Literal> source) {
    if (indexes.putIfAbsent(constant, sources.size()) == null) {
      sources.add(source);
    }
    return requireNonNull(indexes.get(constant));
  }

  SqlNode constant(Token written, ParserRuleContext at) {
    return form(new Form.Constant(indexOf(written)), at, List.of());
  }

  SqlNode constant(Literal constant, ParserRuleContext at) {
    return form(new Form.Constant(indexOf(constant)), at, List.of());
  }

  SqlNode call(String name, ParserRuleContext at, SqlNode... operands) {
    return call(name, at, List.of(operands));
  }

  SqlNode call(String name, ParserRuleContext at, List<SqlNode> operands) {
    return form(new Form.Scalar(name), at, operands);
  }

  SqlNode form(Form form, ParserRuleContext at, List<SqlNode> operands) {
    Interruption.check();
    return FormOperator.call(form, position(at), operands);
  }

  SqlNode condition(SqlNode value) {
    return FormOperator.call(new Form.Condition(), value.getParserPosition(), List.of(value));
  }

  /** A call of one of Calcite's own operators, as an ordinary value. */
  SqlNode value(SqlOperator operator, ParserRuleContext at, List<SqlNode> operands) {
    return form(new Form.Value(), at, List.of(operator.createCall(position(at), operands)));
  }

  SqlIdentifier table(QualifiedNameContext name) {
    List<String> parts = parts(name);
    String key = String.join(".", parts);
    tables.put(key, parts);
    return new SqlIdentifier(key, position(name));
  }

  /** Those of a call of the named scalar function, if the node is one. */
  static Optional<List<SqlNode>> operandsOf(SqlNode node, String function) {
    return node instanceof SqlCall call
            && FormOperator.formOf(call.getOperator())
                .equals(Optional.of(new Form.Scalar(function)))
        ? Optional.of(call.getOperandList())
        : Optional.empty();
  }

  static SqlIdentifier identifier(ParserRuleContext name) {
    return new SqlIdentifier(Quoting.name(name.getText()), position(name));
  }

  static List<String> parts(QualifiedNameContext name) {
    return name.name().stream().map(part -> Quoting.name(part.getText())).toList();
  }

  static SqlParserPos position(ParserRuleContext node) {
    Position start = place(node.getStart());
    return new SqlParserPos(start.line(), start.column());
  }

  static Position place(Token token) {
    return new Position(token.getLine(), token.getCharPositionInLine() + 1);
  }

  static QuernException error(ErrorCode code, String message, Token at) {
    return new QuernException(code, message).at(place(at));
  }

  static QuernException unsupported(String what, ParserRuleContext at) {
    return error(ErrorCode.UNSUPPORTED, what + " is not supported", at.getStart());
  }
}

package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.Position;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.DialectFeature;
import dev.quern.sql.Language;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlParser.QualifiedNameContext;
import dev.quern.sql.SqlText;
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
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes the nodes of one syntax tree, and collects the constants and tables that it mentions. */
final class NodeFactory {
  private final ParameterizedSql statement;
  private final Set<DialectFeature> features;
  private final Supplier<Set<String>> names;
  private final Map<Constant, Integer> indexes = new HashMap<>();
  private final List<Function<ParameterizedSql, Literal>> sources = new ArrayList<>();
  private final Set<Token> replaceable = new HashSet<>();
  private final Map<String, List<String>> tables = new LinkedHashMap<>();
  private final Map<String, List<Argument>> arguments = new HashMap<>();
  private final Set<String> parameters;
  private final Set<String> parametersRead = new LinkedHashSet<>();
  private final Set<String> doubleQuoted = new LinkedHashSet<>();

  /** A constant that the syntax implies stays apart from written ones, whose values may change. */
  private record Constant(Literal value, boolean isWritten) {}

  NodeFactory(
      ParameterizedSql statement,
      ParserRuleContext root,
      Set<DialectFeature> features,
      Set<String> parameters) {
    this.statement = statement;
    this.parameters = parameters;
    this.features = features;
    this.names =
        Suppliers.memoize(
            () ->
                ParseTrees.findAll(root, QualifiedNameContext.class).stream()
                    .map(Quoting::lastPart)
                    .collect(toSet()));
  }

  boolean has(DialectFeature feature) {
    return features.contains(feature);
  }

  boolean isQuery() {
    return statement.sql().language() == Language.QUERY;
  }

  ParsedSql finish(SqlNode tree, boolean explain) {
    TreeLimits.requireBounded(tree);

    List<Integer> builtIn =
        statement.sql().tokens().stream()
            .filter(token -> SqlText.isConstant(token) && !replaceable.contains(token))
            .map(Token::getTokenIndex)
            .toList();
    return new ParsedSql(
        tree,
        new ConstantSources(sources, builtIn),
        tables,
        arguments,
        parametersRead,
        doubleQuoted,
        explain);
  }

  /** Returns whether the statement names a function, column or table so anywhere. */
  boolean mentions(String name) {
    return names.get().contains(name);
  }

  String string(Token token) {
    return Quoting.string(token.getText(), statement.sql().language());
  }

  int indexOf(Literal implied) {
    return indexOf(new Constant(implied, false), any -> implied);
  }

  int indexOf(Token written) {
    if (!SqlText.isConstant(written)) {
      return indexOf(statement.literal(written));
    }
    if (written.getText().startsWith("\"")) {
      doubleQuoted.add(string(written));
    }
    replaceable.add(written);
    int place = written.getTokenIndex();
    return indexOf(new Constant(statement.literal(written), true), other -> other.literal(place));
  }

  private int indexOf(Constant constant, Function<ParameterizedSql, Literal> source) {
    if (indexes.putIfAbsent(constant, sources.size()) == null) {
      sources.add(source);
    }
    return requireNonNull(indexes.get(constant));
  }

  SqlNode constant(Token written, ParserRuleContext at) {
    return form(new Form.Constant(indexOf(written)), at);
  }

  SqlNode constant(Literal constant, ParserRuleContext at) {
    return form(new Form.Constant(indexOf(constant)), at);
  }

  SqlNode call(String name, ParserRuleContext at, SqlNode... operands) {
    return call(name, at, List.of(operands));
  }

  SqlNode call(String name, ParserRuleContext at, List<SqlNode> operands) {
    return form(new Form.Scalar(name), at, operands);
  }

  SqlNode form(Form form, ParserRuleContext at, SqlNode... operands) {
    return form(form, at, List.of(operands));
  }

  SqlNode form(Form form, ParserRuleContext at, List<SqlNode> operands) {
    Interruption.check();
    return FormOperator.call(form, position(at), operands);
  }

  SqlNode condition(SqlNode value) {
    return FormOperator.call(new Form.Condition(), value.getParserPosition(), List.of(value));
  }

  /** Makes a call of one of Calcite's own operators, as an ordinary value. */
  SqlNode value(SqlOperator operator, ParserRuleContext at, List<SqlNode> operands) {
    return form(new Form.Value(), at, operator.createCall(position(at), operands));
  }

  SqlIdentifier table(QualifiedNameContext name) {
    List<String> parts = Quoting.parts(name);
    String key = String.join(".", parts);
    tables.put(key, parts);
    return new SqlIdentifier(key, position(name));
  }

  /**
   * Names a view that is called. Each call is a table of its own, so the tree holds no argument.
   */
  SqlIdentifier table(QualifiedNameContext name, List<Argument> given) {
    List<String> parts = Quoting.parts(name);
    String key = String.join(".", parts) + "\0" + name.getStart().getTokenIndex();
    given.forEach(argument -> TreeLimits.requireBounded(argument.value()));
    tables.put(key, parts);
    arguments.put(key, given);
    return new SqlIdentifier(key, position(name));
  }

  /** Makes a column, or a parameter if the name is one. */
  SqlNode column(List<String> parts, ParserRuleContext at) {
    String name = parts.get(0).toLowerCase(Locale.ROOT);
    if (parts.size() > 1 || !parameters.contains(name)) {
      return new SqlIdentifier(parts, position(at));
    }
    parametersRead.add(name);
    return form(new Form.Parameter(name), at);
  }

  /** Returns the operands if the node is a call of the named scalar function. */
  static Optional<List<SqlNode>> operandsOf(SqlNode node, String function) {
    return new Form.Scalar(function).equals(FormOperator.formOf(node))
        ? Optional.of(((SqlCall) node).getOperandList())
        : Optional.empty();
  }

  static SqlIdentifier identifier(ParserRuleContext name) {
    return new SqlIdentifier(Quoting.name(name), position(name));
  }

  static SqlParserPos position(ParserRuleContext node) {
    Position start = SqlErrors.position(node.getStart());
    return new SqlParserPos(start.line(), start.column());
  }
}

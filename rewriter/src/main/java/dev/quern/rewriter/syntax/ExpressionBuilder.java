package dev.quern.rewriter.syntax;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.function.GenerateSeries;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlParser.ArrayContext;
import dev.quern.sql.SqlParser.AtTimeZoneContext;
import dev.quern.sql.SqlParser.BinaryContext;
import dev.quern.sql.SqlParser.CallContext;
import dev.quern.sql.SqlParser.CaseContext;
import dev.quern.sql.SqlParser.CastContext;
import dev.quern.sql.SqlParser.CollateContext;
import dev.quern.sql.SqlParser.ColumnContext;
import dev.quern.sql.SqlParser.ConjunctionContext;
import dev.quern.sql.SqlParser.ConstantContext;
import dev.quern.sql.SqlParser.ExistsContext;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.ExtractContext;
import dev.quern.sql.SqlParser.FieldContext;
import dev.quern.sql.SqlParser.IntervalContext;
import dev.quern.sql.SqlParser.IntervalTermContext;
import dev.quern.sql.SqlParser.IsContext;
import dev.quern.sql.SqlParser.JsonPathContext;
import dev.quern.sql.SqlParser.NamedCallContext;
import dev.quern.sql.SqlParser.NegationContext;
import dev.quern.sql.SqlParser.OverlayContext;
import dev.quern.sql.SqlParser.ParenthesizedContext;
import dev.quern.sql.SqlParser.PositionContext;
import dev.quern.sql.SqlParser.PostfixCastContext;
import dev.quern.sql.SqlParser.PredicateContext;
import dev.quern.sql.SqlParser.QualifiedBinaryContext;
import dev.quern.sql.SqlParser.QualifiedNameContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.SignContext;
import dev.quern.sql.SqlParser.SortItemContext;
import dev.quern.sql.SqlParser.SubqueryContext;
import dev.quern.sql.SqlParser.SubscriptContext;
import dev.quern.sql.SqlParser.SubstringContext;
import dev.quern.sql.SqlParser.TrimContext;
import dev.quern.sql.SqlParser.TypeContext;
import dev.quern.sql.SqlParser.TypedConstantContext;
import dev.quern.sql.SqlParser.ValueContext;
import dev.quern.sql.SqlParser.WindowContext;
import dev.quern.sql.SqlParserBaseVisitor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds expressions, with every operator and special syntax spelt as a call. */
final class ExpressionBuilder extends SqlParserBaseVisitor<SqlNode> {
  private static final Set<String> BARE_FUNCTIONS =
      Set.of("current_date", "current_timestamp", "localtimestamp", "current_user");

  private static final Set<String> CODE_POINT_ORDERS = Set.of("C", "POSIX", "ucs_basic", "default");

  private final NodeFactory nodes;
  private final Function<QueryContext, SqlNode> queries;
  private final CallBuilder calls;
  private final PredicateBuilder predicates;
  private final JsonBuilder json;

  ExpressionBuilder(
      NodeFactory nodes,
      Function<QueryContext, SqlNode> queries,
      Map<String, WindowContext> windows) {
    this.nodes = nodes;
    this.queries = queries;
    this.calls = new CallBuilder(nodes, this, windows);
    this.predicates = new PredicateBuilder(nodes, this);
    this.json = new JsonBuilder(nodes, this);
  }

  SqlNode query(QueryContext query) {
    return queries.apply(query);
  }

  List<SqlNode> all(List<? extends ParserRuleContext> expressions) {
    return expressions.stream().map(this::visit).toList();
  }

  /** In GROUP BY and ORDER BY a bare number is the position of an output column. */
  SqlNode keyOrPosition(ExpressionContext key) {
    return ParseTrees.unwrap(key) instanceof ConstantContext constant
            && ParameterizedSql.couldBePosition(constant.getStart())
        ? SqlLiteral.createExactNumeric(constant.getText(), NodeFactory.position(key))
        : visit(key);
  }

  SqlNodeList sortKeys(List<SortItemContext> order, SqlParserPos at) {
    SqlNodeList keys = new SqlNodeList(at);
    for (SortItemContext item : order) {
      SortKey.Direction direction = CallBuilder.direction(item, nodes);
      SqlParserPos position = NodeFactory.position(item);
      SqlNode key = keyOrPosition(item.expression());
      if (direction.descending()) {
        key = SqlStdOperatorTable.DESC.createCall(position, key);
      }
      SqlOperator nulls =
          direction.nullsFirst() ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST;
      keys.add(nulls.createCall(position, key));
    }
    return keys;
  }

  @Override
  public SqlNode visitExpression(ExpressionContext or) {
    return or.OR().isEmpty()
        ? visit(or.conjunction(0))
        : nodes.call("OR", or, all(or.conjunction()));
  }

  @Override
  public SqlNode visitConjunction(ConjunctionContext and) {
    return and.AND().isEmpty()
        ? visit(and.negation(0))
        : nodes.call("AND", and, all(and.negation()));
  }

  @Override
  public SqlNode visitNegation(NegationContext negation) {
    if (negation.negation() != null) {
      return nodes.call("NOT", negation, visit(negation.negation()));
    }
    SqlNode value =
        negation.predicate(0) instanceof IsContext test && test.NULL() != null
            ? json.member(negation.value(), true).orElseGet(() -> visit(negation.value()))
            : visit(negation.value());
    for (PredicateContext predicate : negation.predicate()) {
      value = predicates.apply(value, predicate);
    }
    return value;
  }

  @Override
  public SqlNode visitPostfixCast(PostfixCastContext cast) {
    return cast(cast.value(), cast.type(), cast);
  }

  @Override
  public SqlNode visitCast(CastContext cast) {
    return cast(cast.expression(), cast.type(), cast);
  }

  private SqlNode cast(ParserRuleContext value, TypeContext type, ParserRuleContext at) {
    if (type.array != null) {
      throw SqlErrors.unsupported("A cast to an array other than after ANY or ALL", type);
    }
    return json.variantCast(value, type, at)
        .orElseGet(() -> TypeNames.cast(visit(value), type, at, nodes));
  }

  @Override
  public SqlNode visitJsonPath(JsonPathContext path) {
    return json.path(path);
  }

  @Override
  public SqlNode visitSubscript(SubscriptContext subscript) {
    return json.member(subscript, false).orElseGet(() -> element(subscript));
  }

  private SqlNode element(SubscriptContext subscript) {
    SqlNode array = visit(subscript.value());
    if (subscript.expression().size() > 1) {
      throw SqlErrors.unsupported("A slice of an array", subscript);
    }
    SqlNode index = visit(subscript.expression(0));
    return group(array, "regexp_match", index, subscript)
        .orElseGet(() -> nodes.call("[]", subscript, array, index));
  }

  @Override
  public SqlNode visitField(FieldContext field) {
    if (field.name() == null) {
      throw SqlErrors.unsupported("A whole row as a value", field);
    }
    Literal name = Literal.text(Quoting.name(field.name()));
    return json.member(field, false)
        .orElseGet(() -> nodes.call(".", field, visit(field.value()), nodes.constant(name, field)));
  }

  @Override
  public SqlNode visitArray(ArrayContext array) {
    throw SqlErrors.unsupported("ARRAY other than ARRAY[...] after ANY or ALL", array);
  }

  @Override
  public SqlNode visitQualifiedBinary(QualifiedBinaryContext binary) {
    throw SqlErrors.unsupported("OPERATOR()", binary.qualifiedOperator());
  }

  @Override
  public SqlNode visitSign(SignContext sign) {
    return nodes.call(sign.operator.getText(), sign, visit(sign.value()));
  }

  @Override
  public SqlNode visitAtTimeZone(AtTimeZoneContext conversion) {
    return nodes.call("AT TIME ZONE", conversion, all(conversion.value()));
  }

  @Override
  public SqlNode visitBinary(BinaryContext binary) {
    String operator =
        binary.secondSlash() != null ? "div" : binary.operator.getText().toLowerCase(Locale.ROOT);
    if (binary.OTHER_OPERATOR() != null) {
      throw SqlErrors.at(
          binary.operator, ErrorCode.UNSUPPORTED, "The operator " + operator + " is not supported");
    }
    if (operator.equals("^") && !nodes.isQuery()) {
      throw SqlErrors.unsupported("Spark's ^, which is exclusive or and not power(),", binary);
    }
    return operator.equals("||")
        ? concatenation(binary)
        : nodes.call(operator.equals("^") ? "power" : operator, binary, all(binary.value()));
  }

  private SqlNode concatenation(BinaryContext last) {
    Deque<ValueContext> parts = new ArrayDeque<>(last.value());
    while (parts.getFirst() instanceof BinaryContext before
        && before.operator.getType() == last.operator.getType()) {
      parts.removeFirst();
      parts.addFirst(before.value(1));
      parts.addFirst(before.value(0));
    }
    return TreeLimits.chain(
        all(List.copyOf(parts)), (left, right) -> nodes.call("||", last, left, right));
  }

  @Override
  public SqlNode visitConstant(ConstantContext constant) {
    return nodes.constant(constant.getStart(), constant);
  }

  @Override
  public SqlNode visitInterval(IntervalContext interval) {
    String text =
        interval.STRING() != null
            ? nodes.string(interval.STRING().getSymbol())
            : interval.intervalTerm().stream().map(this::intervalTerm).collect(joining(" "));
    SqlNode constant = nodes.constant(Literal.untyped(text), interval);
    return nodes.form(new Form.Cast(DataType.INTERVAL), interval, constant);
  }

  private String intervalTerm(IntervalTermContext term) {
    String amount =
        term.STRING() == null ? term.NUMBER().getText() : nodes.string(term.STRING().getSymbol());
    // PostgreSQL drops what is finer than the unit after the quotes.
    if (nodes.isQuery()
        && term.STRING() != null
        && term.INTERVAL_UNIT().getText().matches("(?i)year|month|day|hour|minute")) {
      amount = amount.replaceFirst("\\.\\d*\\s*$", "");
    }
    return (term.minus == null ? "" : "-") + amount + " " + term.INTERVAL_UNIT().getText();
  }

  @Override
  public SqlNode visitTypedConstant(TypedConstantContext constant) {
    DataType type = TypeNames.named(Quoting.name(constant.name()), constant.timeZone(), constant);
    SqlNode text = nodes.constant(constant.STRING().getSymbol(), constant);
    return nodes.form(new Form.Cast(type), constant, text);
  }

  @Override
  public SqlNode visitCase(CaseContext choice) {
    List<SqlNode> operands = new ArrayList<>();
    SqlNode subject = choice.subject == null ? null : visit(choice.subject);
    for (int i = 0; i < choice.when.size(); i++) {
      ExpressionContext when = choice.when.get(i);
      operands.add(subject == null ? visit(when) : nodes.call("=", when, subject, visit(when)));
      operands.add(visit(choice.then.get(i)));
    }
    operands.add(
        choice.otherwise == null ? nodes.constant(Literal.NULL, choice) : visit(choice.otherwise));
    return nodes.call("CASE", choice, operands);
  }

  @Override
  public SqlNode visitExtract(ExtractContext extract) {
    String part =
        extract.name() == null
            ? nodes.string(extract.STRING().getSymbol())
            : Quoting.name(extract.name());
    SqlNode name = nodes.constant(Literal.untyped(part), extract);
    return nodes.call("extract", extract, name, visit(extract.expression()));
  }

  @Override
  public SqlNode visitPosition(PositionContext position) {
    return nodes.call("strpos", position, visit(position.value(1)), visit(position.value(0)));
  }

  @Override
  public SqlNode visitSubstring(SubstringContext substring) {
    List<SqlNode> operands = new ArrayList<>(all(substring.expression()));
    if (substring.FROM() == null) {
      operands.add(1, nodes.constant(Literal.of(1), substring));
    }
    return nodes.call("substring", substring, operands);
  }

  @Override
  public SqlNode visitOverlay(OverlayContext overlay) {
    return nodes.call("overlay", overlay, all(overlay.expression()));
  }

  @Override
  public SqlNode visitCollate(CollateContext collate) {
    QualifiedNameContext name = collate.qualifiedName();
    if (!CODE_POINT_ORDERS.contains(Quoting.lastPart(name))) {
      throw SqlErrors.unsupported(
          "Text sorts by code point; the collation " + name.getText(), name);
    }
    return visit(collate.value());
  }

  @Override
  public SqlNode visitNamedCall(NamedCallContext call) {
    return calls.withNames(call);
  }

  @Override
  public SqlNode visitTrim(TrimContext trim) {
    String name = trim.LEADING() != null ? "ltrim" : trim.TRAILING() != null ? "rtrim" : "trim";
    if (trim.characters == null) {
      return nodes.call(name, trim, visit(trim.text));
    }
    return nodes.isQuery()
        ? nodes.call(name, trim, visit(trim.text), visit(trim.characters))
        : nodes.call(name, trim, visit(trim.characters), visit(trim.text));
  }

  @Override
  public SqlNode visitExists(ExistsContext exists) {
    SqlNode query = query(exists.query());
    if (nodes.mentions(GenerateSeries.FUNCTION)) {
      // Calcite drops the select lists under EXISTS, down to the first WHERE.
      SqlSelect guarded = SelectBuilder.only(nodes.constant(Literal.TRUE, exists));
      guarded.setFrom(query);
      guarded.setWhere(nodes.condition(nodes.constant(Literal.TRUE, exists)));
      query = guarded;
    }
    return nodes.value(SqlStdOperatorTable.EXISTS, exists, List.of(query));
  }

  @Override
  public SqlNode visitSubquery(SubqueryContext subquery) {
    SqlNode query = query(subquery.query());
    return firstMatch(query, subquery)
        .orElseGet(() -> nodes.form(new Form.Value(), subquery, query));
  }

  /** Tableau writes {@code (SELECT (regexp_matches(s, p))[1])} for a group of the first match. */
  private Optional<SqlNode> firstMatch(SqlNode query, ParserRuleContext at) {
    if (!(query instanceof SqlSelect select)
        || select.getSelectList().size() != 1
        || select.getFrom() != null
        || select.hasWhere()
        || select.getHaving() != null
        || select.getFetch() != null
        || select.getOffset() != null) {
      return Optional.empty();
    }
    SqlNode item = SqlUtil.stripAs(select.getSelectList().get(0));
    return NodeFactory.operandsOf(item, "[]")
        .flatMap(subscript -> group(subscript.get(0), "regexp_matches", subscript.get(1), at));
  }

  /** If the array is a call of the function, picks a group of its match, which no array holds. */
  private Optional<SqlNode> group(
      SqlNode array, String function, SqlNode index, ParserRuleContext at) {
    return NodeFactory.operandsOf(array, function)
        .map(match -> nodes.call("REGEXP_MATCH[]", at, MoreLists.concat(match, List.of(index))));
  }

  @Override
  public SqlNode visitCall(CallContext call) {
    return json.variantGet(call).orElseGet(() -> calls.build(call));
  }

  @Override
  public SqlNode visitColumn(ColumnContext column) {
    String text = column.getText().toLowerCase(Locale.ROOT);
    if (BARE_FUNCTIONS.contains(text)) {
      return nodes.call(text, column);
    }
    return nodes.column(Quoting.parts(column.qualifiedName()), column);
  }

  @Override
  public SqlNode visitParenthesized(ParenthesizedContext parenthesized) {
    List<SqlNode> values = all(parenthesized.list().expression());
    return values.size() == 1
        ? values.get(0)
        : nodes.call(PredicateBuilder.ROW, parenthesized, values);
  }
}

package dev.quern.connector.pgcatalog.translate;

import static java.util.stream.Collectors.joining;

import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.type.PgType;
import dev.quern.sql.Language;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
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
import dev.quern.sql.SqlParser.NegationContext;
import dev.quern.sql.SqlParser.OperandContext;
import dev.quern.sql.SqlParser.ParenthesizedContext;
import dev.quern.sql.SqlParser.PositionContext;
import dev.quern.sql.SqlParser.PostfixCastContext;
import dev.quern.sql.SqlParser.QualifiedBinaryContext;
import dev.quern.sql.SqlParser.SignContext;
import dev.quern.sql.SqlParser.SubqueryContext;
import dev.quern.sql.SqlParser.SubscriptContext;
import dev.quern.sql.SqlParser.SubstringContext;
import dev.quern.sql.SqlParser.TrimContext;
import dev.quern.sql.SqlParser.TypedConstantContext;
import dev.quern.sql.SqlParserBaseVisitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.RuleNode;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Translates expressions. It refuses every kind of node that it has no method for. */
final class ExpressionTranslator extends SqlParserBaseVisitor<Fragment> {
  private static final int FEW_ALTERNATIVES = 32;
  private static final SystemType BOOL = SystemType.of(PgType.BOOL);

  private final TranslationContext context;

  ExpressionTranslator(TranslationContext context) {
    this.context = context;
  }

  @Override
  public Fragment visitChildren(RuleNode node) {
    var unknown = (ParserRuleContext) node;
    throw context.unsupported("This use of " + unknown.getStart().getText(), unknown);
  }

  @Override
  public Fragment visitExpression(ExpressionContext or) {
    Fragment any = connected(or.conjunction(), " OR ");
    // DuckDB's optimizer takes cubic time over a long OR, unless it cannot see it.
    return or.OR().size() > FEW_ALTERNATIVES
        ? Fragment.of("coalesce(" + any.sql() + ", NULL)", BOOL)
        : any;
  }

  @Override
  public Fragment visitConjunction(ConjunctionContext and) {
    return connected(and.negation(), " AND ");
  }

  private Fragment connected(List<? extends ParserRuleContext> operands, String operator) {
    return operands.size() == 1
        ? visit(operands.get(0))
        : Fragment.of(
            operands.stream().map(each -> visit(each).sql()).collect(joining(operator)), BOOL);
  }

  @Override
  public Fragment visitNegation(NegationContext negation) {
    return negation.negation() != null
        ? Fragment.of("(NOT " + context.sql(negation.negation()) + ")", BOOL)
        : context.operators.predicates(visit(negation.value()), negation.predicate());
  }

  @Override
  public Fragment visitOperand(OperandContext operand) {
    return visit(operand.primary());
  }

  @Override
  public Fragment visitSign(SignContext sign) {
    return Fragment.of("(" + sign.operator.getText() + " " + context.sql(sign.value()) + ")");
  }

  @Override
  public Fragment visitBinary(BinaryContext binary) {
    return context.operators.binary(
        visit(binary.value(0)), binary.operator.getText(), binary.value(1));
  }

  @Override
  public Fragment visitQualifiedBinary(QualifiedBinaryContext binary) {
    return context.operators.qualified(
        visit(binary.value(0)), binary.qualifiedOperator(), binary.value(1));
  }

  /** The catalog's text always sorts by code point. */
  @Override
  public Fragment visitCollate(CollateContext collate) {
    return visit(collate.value());
  }

  @Override
  public Fragment visitAtTimeZone(AtTimeZoneContext conversion) {
    String time = visit(conversion.value(0)).sql();
    return Fragment.of("timezone(" + visit(conversion.value(1)).sql() + ", " + time + ")")
        .named("timezone");
  }

  @Override
  public Fragment visitPostfixCast(PostfixCastContext cast) {
    return context.casts.written(visit(cast.value()), cast.type());
  }

  @Override
  public Fragment visitCast(CastContext cast) {
    if (cast.TRY_CAST() != null) {
      throw context.unsupported("TRY_CAST", cast);
    }
    return context.casts.written(context.translate(cast.expression()), cast.type());
  }

  @Override
  public Fragment visitSubscript(SubscriptContext subscript) {
    Fragment array = visit(subscript.value());
    String bounds = subscript.expression().stream().map(context::sql).collect(joining(" : "));
    SystemType type = subscript.COLON() == null ? array.elementType() : array.type();
    return Fragment.of("(%s)[%s]".formatted(array.sql(), bounds), type).named(array.name());
  }

  /** As a value, {@code t.*} is the whole row, as {@code t} is. */
  @Override
  public Fragment visitField(FieldContext field) {
    if (field.STAR() != null) {
      return ParseTrees.unwrap(field.value()) instanceof ColumnContext table
          ? Fragment.of(PgQuoting.name(Quoting.lastPart(table.qualifiedName())))
          : visit(field.value());
    }
    String name = Quoting.name(field.name());
    return Fragment.of(
            "struct_extract(%s, %s)".formatted(visit(field.value()).sql(), PgQuoting.text(name)))
        .named(name);
  }

  @Override
  public Fragment visitConstant(ConstantContext constant) {
    String text = constant.getText();
    return switch (constant.getStart().getType()) {
      case SqlLexer.STRING -> string(constant.STRING());
      case SqlLexer.PARAMETER -> context.parameter(constant.getStart());
      case SqlLexer.NULL -> Fragment.NULL;
      case SqlLexer.NUMBER ->
          Fragment.of(text, text.matches("\\d{1,9}") ? SystemType.of(PgType.INT4) : null);
      default -> Fragment.of(text.toLowerCase(Locale.ROOT), BOOL);
    };
  }

  @Override
  public Fragment visitTypedConstant(TypedConstantContext constant) {
    String name =
        Quoting.name(constant.name()) + (constant.PRECISION() == null ? "" : " precision");
    return typed(constant.STRING(), SystemType.named(name, constant.timeZone()));
  }

  @Override
  public Fragment visitInterval(IntervalContext interval) {
    if (interval.STRING() == null) {
      throw context.unsupported("An interval with its unit outside the quotes", interval);
    }
    return typed(interval.STRING(), SystemType.named("interval"));
  }

  private Fragment typed(TerminalNode string, SystemType type) {
    return context.casts.cast(string(string), type).named(type.name());
  }

  private static Fragment string(TerminalNode string) {
    return Fragment.text(Quoting.string(string.getText(), Language.QUERY));
  }

  @Override
  public Fragment visitColumn(ColumnContext column) {
    List<String> path = Quoting.parts(column.qualifiedName());
    String name = path.get(path.size() - 1);
    if (CatalogFunctions.isKeyword(column)) {
      return context.calls.apply(name, List.of()).named(name);
    }
    // Tables go by their bare names, so a schema before one is dropped.
    String sql =
        path.stream().skip(Math.max(0, path.size() - 2)).map(PgQuoting::name).collect(joining("."));
    return Fragment.of(sql, context.columnTypes.get(name)).named(name);
  }

  @Override
  public Fragment visitParenthesized(ParenthesizedContext parenthesized) {
    List<Fragment> values = context.translate(parenthesized.list().expression());
    return values.size() == 1
        ? values.get(0).parenthesized()
        : Fragment.of("(" + Fragment.joined(values) + ")").named("row");
  }

  @Override
  public Fragment visitSubquery(SubqueryContext subquery) {
    QueryTranslator.Selection query = context.queries.subquery(subquery.query());
    Fragment column = query.first();
    return Fragment.of(query.sql(), column.isUntyped() ? SystemType.of(PgType.TEXT) : column.type())
        .named(column.name());
  }

  @Override
  public Fragment visitExists(ExistsContext exists) {
    return Fragment.of("(EXISTS " + context.queries.subquery(exists.query()).sql() + ")")
        .named("exists");
  }

  @Override
  public Fragment visitCase(CaseContext choice) {
    var sql = new StringBuilder("CASE ");
    sql.append(choice.subject == null ? "" : context.sql(choice.subject));
    List<Fragment> results = new ArrayList<>();
    for (int i = 0; i < choice.when.size(); i++) {
      sql.append(" WHEN ").append(context.sql(choice.when.get(i)));
      results.add(context.translate(choice.then.get(i)));
      sql.append(" THEN ").append(results.get(i).sql());
    }
    Fragment otherwise =
        choice.otherwise == null ? Fragment.NULL : context.translate(choice.otherwise);
    results.add(otherwise);
    return Fragment.of(sql + " ELSE " + otherwise.sql() + " END", Fragment.commonType(results))
        .named(otherwise.name().equals(Fragment.UNNAMED) ? "case" : otherwise.name());
  }

  @Override
  public Fragment visitArray(ArrayContext array) {
    if (array.query() != null) {
      QueryTranslator.Selection query = context.queries.subquery(array.query());
      return Fragment.of("ARRAY" + query.sql(), Fragment.arrayOf(query.first().type()))
          .named("array");
    }
    List<Fragment> elements =
        array.list() == null ? List.of() : context.translate(array.list().expression());
    SystemType type = Fragment.arrayOf(Fragment.commonType(elements));
    return Fragment.of("[" + Fragment.joined(elements) + "]", type).named("array");
  }

  @Override
  public Fragment visitCall(CallContext call) {
    return context.calls.written(call);
  }

  @Override
  public Fragment visitTrim(TrimContext trim) {
    String function =
        trim.LEADING() != null ? "ltrim" : trim.TRAILING() != null ? "rtrim" : "btrim";
    List<ExpressionContext> arguments =
        trim.characters == null ? List.of(trim.text) : List.of(trim.text, trim.characters);
    return context.calls.apply(function, context.translate(arguments)).named("trim");
  }

  @Override
  public Fragment visitSubstring(SubstringContext substring) {
    List<Fragment> arguments = new ArrayList<>(context.translate(substring.expression()));
    if (substring.FROM() == null) {
      arguments.add(1, Fragment.of("1"));
    }
    return context.calls.plain("substring", arguments).value().named("substring");
  }

  @Override
  public Fragment visitPosition(PositionContext position) {
    List<Fragment> arguments = context.translate(List.of(position.value(1), position.value(0)));
    return context.calls.apply("strpos", arguments).named("position");
  }

  @Override
  public Fragment visitExtract(ExtractContext extract) {
    Fragment field =
        extract.name() == null
            ? string(extract.STRING())
            : Fragment.text(Quoting.name(extract.name()));
    Fragment time = context.translate(extract.expression());
    return context.calls.apply("date_part", List.of(field, time)).named("extract");
  }
}

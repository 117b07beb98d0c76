package dev.quern.rewriter.syntax;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.function.FromJson;
import dev.quern.rewriter.function.JsonPath;
import dev.quern.rewriter.function.JsonPath.Step;
import dev.quern.rewriter.function.JsonType;
import dev.quern.rewriter.function.PathOperator;
import dev.quern.rewriter.function.VariantGet;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser.CallContext;
import dev.quern.sql.SqlParser.CastContext;
import dev.quern.sql.SqlParser.ConstantContext;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.FieldContext;
import dev.quern.sql.SqlParser.JsonPathContext;
import dev.quern.sql.SqlParser.LabelContext;
import dev.quern.sql.SqlParser.PathBracketContext;
import dev.quern.sql.SqlParser.SubscriptContext;
import dev.quern.sql.SqlParser.TypeContext;
import dev.quern.sql.SqlParser.ValueContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.calcite.sql.SqlNode;

/**
 * Builds reads of JSON in definitions. Engines hold no struct or variant made from JSON, so the
 * call that makes one and the steps into it become a single read.
 */
final class JsonBuilder {
  private static final Set<String> PARSERS = Set.of("parse_json", "try_parse_json");

  private final NodeFactory nodes;
  private final ExpressionBuilder expressions;

  JsonBuilder(NodeFactory nodes, ExpressionBuilder expressions) {
    this.nodes = nodes;
    this.expressions = expressions;
  }

  /** Builds {@code text:a.b}. */
  SqlNode path(JsonPathContext path) {
    return nodes.form(
        new Form.Json(new PathOperator(steps(path))), path, expressions.visit(path.value()));
  }

  /** Builds the value if it is a member of {@code from_json(text, 'schema')}. */
  Optional<SqlNode> member(ParserRuleContext value, boolean isNullTest) {
    List<ParserRuleContext> members = new ArrayList<>();
    ParserRuleContext whole = ParseTrees.unwrap(value);
    while (whole instanceof FieldContext || whole instanceof SubscriptContext) {
      members.add(0, whole);
      whole = ParseTrees.unwrap(whole.getChild(ValueContext.class, 0));
    }
    return call(whole, Set.of("from_json"), 2)
        .map(
            call -> {
              JsonType schema = JsonSchemas.read(string(call, 1), nodes);
              var path = new JsonPath(members.stream().map(this::step).toList());
              return nodes.form(
                  new Form.Json(new FromJson(schema, path, isNullTest)), value, text(call));
            });
  }

  /** Builds the call if it is {@code variant_get(parse_json(text), 'path', 'type')}. */
  Optional<SqlNode> variantGet(CallContext value) {
    return call(value, Set.of("variant_get", "try_variant_get"), 3)
        .flatMap(get -> call(get.list().expression(0), PARSERS, 1))
        .map(
            parse -> {
              JsonPath path = JsonPath.parse(nodes.string(string(value, 1)));
              JsonType.Scalar type =
                  JsonSchemas.read(string(value, 2), nodes) instanceof JsonType.Scalar scalar
                      ? scalar
                      : new JsonType.Scalar(DataType.OTHER, 0);
              var read = new VariantGet(path, type, tries(parse), tries(value));
              return nodes.form(new Form.Json(read), value, text(parse));
            });
  }

  /** Builds the cast if it is {@code parse_json(text):path::type}. */
  Optional<SqlNode> variantCast(ParserRuleContext value, TypeContext type, ParserRuleContext at) {
    if (!(ParseTrees.unwrap(value) instanceof JsonPathContext path)) {
      return Optional.empty();
    }
    boolean isAttempt = at instanceof CastContext cast && cast.TRY_CAST() != null;
    return call(path.value(), PARSERS, 1)
        .map(
            parse -> {
              var read =
                  new VariantGet(
                      steps(path), JsonSchemas.scalar(type, nodes), tries(parse), isAttempt);
              return nodes.form(new Form.Json(read), at, text(parse));
            });
  }

  private Optional<CallContext> call(ParserRuleContext value, Set<String> names, int arguments) {
    return !nodes.isQuery()
            && ParseTrees.unwrap(value) instanceof CallContext call
            && call.qualifiedName() != null
            && names.contains(CallBuilder.functionName(call.qualifiedName()))
            // Just the name, the parentheses and the arguments.
            && call.getChildCount() == 4
            && call.list() != null
            && call.list().expression().size() == arguments
        ? Optional.of(call)
        : Optional.empty();
  }

  private SqlNode text(CallContext call) {
    return expressions.visit(call.list().expression(0));
  }

  private static boolean tries(CallContext call) {
    return CallBuilder.functionName(call.qualifiedName()).startsWith("try_");
  }

  private static Token string(CallContext call, int index) {
    ExpressionContext argument = call.list().expression(index);
    if (ParseTrees.unwrap(argument) instanceof ConstantContext constant
        && constant.STRING() != null) {
      return constant.getStart();
    }
    throw SqlErrors.unsupported("A JSON path or type other than text in quotes", argument);
  }

  private JsonPath steps(JsonPathContext path) {
    List<Step> steps = new ArrayList<>();
    for (ParseTree part : path.children) {
      if (part instanceof LabelContext name) {
        steps.add(new Step(Step.Kind.NAME, JsonSchemas.key(name)));
      } else if (part instanceof PathBracketContext bracket) {
        steps.add(inBrackets(bracket.getChild(1), bracket));
      }
    }
    return new JsonPath(steps);
  }

  private Step step(ParserRuleContext member) {
    if (member instanceof FieldContext field && field.name() != null) {
      return new Step(Step.Kind.NAME, Quoting.name(field.name()));
    }
    boolean isSingle =
        member instanceof SubscriptContext subscript && subscript.expression().size() == 1;
    return inBrackets(
        isSingle ? ParseTrees.unwrap(member.getChild(ExpressionContext.class, 0)) : member, member);
  }

  private Step inBrackets(ParseTree written, ParserRuleContext at) {
    Object token =
        (written instanceof ConstantContext ? written.getChild(0) : written).getPayload();
    if (token instanceof Token key && key.getType() == SqlLexer.STRING) {
      return new Step(Step.Kind.KEY, nodes.string(key));
    }
    if (token instanceof Token index && ParameterizedSql.couldBePosition(index)) {
      return new Step(Step.Kind.INDEX, Integer.valueOf(index.getText()).toString());
    }
    throw SqlErrors.unsupported("A step into JSON other than .name, ['key'] or [0]", at);
  }
}

package dev.quern.rewriter.plan;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.TextOrigins;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.Form;
import dev.quern.rewriter.syntax.FormOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** Types Calcite's expressions, given the columns that they refer to. */
public final class ExpressionConverter {
  private final Binder binder;
  private final Function<RelNode, StepResult.Computed> subqueries;
  private final Map<CorrelationId, OuterRow> outerRows = new HashMap<>();

  /** The outer columns that a subquery may read, and the parameters for those that it has read. */
  private record OuterRow(List<Expr> columns, List<Assignment> parameters) {}

  ExpressionConverter(Binder binder, Function<RelNode, StepResult.Computed> subqueries) {
    this.binder = binder;
    this.subqueries = subqueries;
  }

  /** Returns the input columns that a step's expressions read, including those in subqueries. */
  static ImmutableBitSet inputsOf(RelNode step, List<RexNode> exprs) {
    ImmutableBitSet.Builder inputs = RelOptUtil.InputFinder.bits(exprs, null).rebuild();
    step.getVariablesSet().forEach(row -> inputs.addAll(RelOptUtil.correlationColumns(row, step)));
    return inputs.build();
  }

  Expr convert(RexNode node, RelNode step, List<Expr> columns) {
    return UnboundParameter.resolve(operand(node, step, columns), DataType.TEXT);
  }

  private Expr operand(RexNode node, RelNode step, List<Expr> columns) {
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex());
    } else if (node instanceof RexFieldAccess access
        && access.getReferenceExpr() instanceof RexCorrelVariable row) {
      return outerValue(row.id, access.getField().getIndex());
    } else if (node instanceof RexLiteral literal) {
      return literal(literal);
    } else if (node instanceof RexCall call) {
      List<Expr> operands =
          call.getOperands().stream().map(each -> operand(each, step, columns)).toList();
      return Binder.at(
          call.getParserPosition(),
          () ->
              call instanceof RexSubQuery query
                  ? subquery(query, operands, step, columns)
                  : call(call, operands));
    }
    throw notSupported("This kind of expression");
  }

  /** A parameter takes the type of the other bound, and a step between times is an interval. */
  List<Expr> operandsOfSeries(RexCall call, RelNode step, List<Expr> columns) {
    List<Expr> operands =
        call.getOperands().stream()
            .map(each -> MeasureUse.evaluated(operand(each, step, columns)))
            .toList();
    DataType type =
        operands.stream()
            .map(Expr::type)
            .filter(known -> !known.is(DataType.Kind.UNKNOWN))
            .findFirst()
            .map(known -> known.is(DataType.Kind.INTERVAL) ? DataType.TIMESTAMPTZ : known)
            .orElse(DataType.INTEGER);
    return IntStream.range(0, operands.size())
        .mapToObj(
            i ->
                UnboundParameter.resolve(
                    operands.get(i), i == 2 && type.isTemporal() ? DataType.INTERVAL : type))
        .toList();
  }

  /** Returns whether a sort key stands for DISTINCT ON. */
  static boolean picksFirstRows(LogicalSort sort, RelFieldCollation key) {
    return sort.getInput() instanceof LogicalProject project
        && project.getProjects().get(key.getFieldIndex()) instanceof RexCall call
        && FormOperator.formOf(call.getOperator()).orElse(null) instanceof Form.DistinctOnRank;
  }

  /** Calcite writes a few constants itself, such as the condition of a cross join. */
  public static Expr literal(RexLiteral literal) {
    if (literal.isNull()) {
      return Literal.NULL;
    }
    if (literal.getTypeName() == SqlTypeName.BOOLEAN) {
      return literal.isAlwaysTrue() ? Literal.TRUE : Literal.FALSE;
    }
    return Literal.of(requireNonNull(literal.getValueAs(Long.class)));
  }

  private Expr call(RexCall call, List<Expr> operands) {
    Form form = formOf(call);
    Expr value = UnboundParameter.bind(form, operands, binder);
    return form instanceof Form.Condition ? MeasureUse.evaluated(value) : value;
  }

  public static Form formOf(RexCall call) {
    return FormOperator.formOf(call.getOperator()).orElseGet(() -> generatedByCalcite(call));
  }

  /** Calcite writes these itself for USING and NATURAL joins. */
  private static Form generatedByCalcite(RexCall call) {
    return switch (call.getKind()) {
      case EQUALS, AND, CASE -> new Form.Scalar(call.getOperator().getName());
      case IS_NOT_NULL -> new Form.Scalar("IS NOT NULL");
      case COALESCE -> new Form.Scalar("coalesce");
      case CAST -> new Form.Value();
      default -> throw notSupported(call.getOperator().getName() + " in this place");
    };
  }

  private Expr outerValue(CorrelationId id, int index) {
    OuterRow row = outerRows.get(id);
    if (row == null) {
      throw notSupported("A reference to the outer query from this place");
    }
    Assignment parameter =
        Assignment.of(Casts.toColumn(MeasureUse.evaluated(row.columns.get(index))));
    row.parameters.add(parameter);
    return parameter.field();
  }

  private Expr subquery(RexSubQuery query, List<Expr> operands, RelNode step, List<Expr> columns) {
    OuterRow outer = new OuterRow(columns, new ArrayList<>());
    step.getVariablesSet().forEach(id -> outerRows.put(id, outer));
    StepResult.Computed rows = subqueries.apply(query.rel);
    step.getVariablesSet().forEach(outerRows::remove);
    Relations.bounded(rows.relation());
    if (query.getKind() == SqlKind.EXISTS) {
      Relation noColumns = rows.withColumns(List.of()).toRelation();
      return new Subquery(Subquery.Kind.EXISTS, List.of(), noColumns, outer.parameters);
    }
    if (query.getKind() == SqlKind.SCALAR_QUERY) {
      return new Subquery(Subquery.Kind.SCALAR, List.of(), rows.toRelation(), outer.parameters);
    }
    List<Expr> left = new ArrayList<>();
    List<Expr> right = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      Expr column = rows.columns().get(i);
      Expr value = UnboundParameter.resolve(operands.get(i), column.type());
      List<Expr> pair =
          Casts.unify("IN", TextOrigins.comparable(List.of(value, column)), binder.environment());
      left.add(pair.get(0));
      right.add(pair.get(1));
    }
    return new Subquery(
        Subquery.Kind.IN, left, rows.withColumns(right).toRelation(), outer.parameters);
  }

  static QuernException notSupported(String what) {
    return QueryErrors.unsupported(what + " is not supported");
  }
}

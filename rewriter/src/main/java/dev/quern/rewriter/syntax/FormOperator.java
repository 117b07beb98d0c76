package dev.quern.rewriter.syntax;

import dev.quern.model.error.Interruption;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Form} through Calcite, which sees an operator that takes and gives anything. */
public final class FormOperator extends SqlSpecialOperator {
  private final Form form;

  private FormOperator(Form form) {
    super(
        form.toString(),
        SqlKind.OTHER,
        MDX_PRECEDENCE,
        true,
        returnType(form),
        null,
        OperandTypes.VARIADIC);
    this.form = form;
  }

  public static SqlCall call(Form form, SqlParserPos position, List<SqlNode> operands) {
    SqlOperator operator =
        form instanceof Form.Aggregation aggregation
            ? new Aggregating(aggregation)
            : new FormOperator(form);
    return new SqlBasicCall(operator, operands, position);
  }

  public static Optional<Form> formOf(SqlOperator operator) {
    if (operator instanceof Aggregating aggregating) {
      return Optional.of(aggregating.form);
    }
    return operator instanceof FormOperator scalar ? Optional.of(scalar.form) : Optional.empty();
  }

  /** Returns the form that a node calls, or null if it is anything else. */
  static @Nullable Form formOf(SqlNode node) {
    return node instanceof SqlCall call ? formOf(call.getOperator()).orElse(null) : null;
  }

  private static SqlReturnTypeInference returnType(Form form) {
    return binding ->
        form instanceof Form.Condition
            ? binding.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN)
            : anyType(binding.getTypeFactory());
  }

  /** Returns the one type that Calcite is told every column and value has. */
  public static RelDataType anyType(RelDataTypeFactory types) {
    return types.createTypeWithNullability(types.createSqlType(SqlTypeName.ANY), true);
  }

  private static RelDataType derive(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    Interruption.check();
    call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
    return call.getOperator().inferReturnType(new SqlCallBinding(validator, scope, call));
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return derive(validator, scope, call);
  }

  /** Calcite walks the tree many times over, and compares its nodes in pairs. */
  @Override
  public SqlKind getKind() {
    Interruption.check();
    return super.getKind();
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    SqlUtil.unparseFunctionSyntax(this, writer, call, false);
  }

  private static final class Aggregating extends SqlAggFunction {
    private final Form.Aggregation form;

    Aggregating(Form.Aggregation form) {
      super(
          form.toString(),
          null,
          SqlKind.OTHER_FUNCTION,
          returnType(form),
          null,
          OperandTypes.VARIADIC,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.FORBIDDEN);
      this.form = form;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      return derive(validator, scope, call);
    }
  }
}

package dev.quern.rewriter.calcite;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.Interruption;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.syntax.TreeLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercion;
import org.apache.calcite.sql.validate.implicit.TypeCoercions;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with PostgreSQL's rules for names. */
final class QueryValidator extends SqlValidatorImpl {
  private static final SqlConformance POSITIONS_BUT_NO_ALIASES =
      new SqlDelegatingConformance(SqlConformanceEnum.DEFAULT) {
        @Override
        public boolean isGroupByOrdinal() {
          return true;
        }

        @Override
        public boolean isSortByOrdinal() {
          return true;
        }

        @Override
        public boolean isSortByAlias() {
          return false;
        }
      };

  private static final int MAX_COLUMNS = 4_000;

  QueryValidator(SqlValidatorCatalogReader catalog, RelDataTypeFactory types) {
    super(
        SqlStdOperatorTable.instance(),
        catalog,
        types,
        Config.DEFAULT
            .withIdentifierExpansion(true)
            .withTypeCoercionEnabled(false)
            .withCallRewrite(false)
            .withConformance(POSITIONS_BUT_NO_ALIASES));
  }

  /** Resolves aliases here: the columns of FROM are now known, and nothing has used them yet. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    SelectScope scope = requireNonNull(getRawSelectScope(select));
    // The tables of this FROM come first, in order.
    List<SqlMoniker> aliases = new ArrayList<>();
    scope.findAliases(aliases);
    SqlNameMatcher matcher = getCatalogReader().nameMatcher();
    Function<String, List<String>> tablesWith =
        name ->
            IntStream.range(0, scope.getChildren().size())
                .filter(i -> matcher.field(scope.getChildren().get(i).getRowType(), name) != null)
                .mapToObj(i -> aliases.get(i).getFullyQualifiedNames().get(0))
                .toList();
    new OutputAliases(select, name -> !tablesWith.apply(name).isEmpty()).resolve();
    TreeLimits.requireBounded(select);
    new UsingColumns(select.getFrom(), tablesWith).qualifyIn(select);
    super.validateWhereClause(select);
  }

  @Override
  public void validateQuery(SqlNode node, SqlValidatorScope scope, RelDataType targetRowType) {
    Interruption.check();
    super.validateQuery(node, scope, targetRowType);
  }

  /** Limits the number of columns, since each star can double those of the query before it. */
  @Override
  protected void addToSelectList(
      List<SqlNode> list,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode column,
      SelectScope scope,
      boolean includeSystemVars) {
    Interruption.check();
    if (list.size() >= MAX_COLUMNS) {
      throw QueryErrors.limitExceeded("A * expands to more than " + MAX_COLUMNS + " columns");
    }
    super.addToSelectList(list, aliases, fields, column, scope, includeSystemVars);
  }

  /** Drops the schema from {@code public.sales.region}: every table goes by an alias. */
  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    if (node instanceof SqlIdentifier column && column.names.size() > 2) {
      int parts = column.names.size();
      return new SqlIdentifier(column.names.subList(parts - 2, parts), column.getParserPosition());
    }
    return super.performUnconditionalRewrites(node, underFrom);
  }

  /** Keeps Calcite from reading a column named {@code user} or {@code pi} as a function. */
  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
    return null;
  }

  /** USING asks for this even when coercion is off. Between untyped columns it does nothing. */
  @Override
  public TypeCoercion getTypeCoercion() {
    return TypeCoercions.createTypeCoercion(getTypeFactory(), this);
  }
}

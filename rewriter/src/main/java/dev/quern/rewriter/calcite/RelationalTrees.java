package dev.quern.rewriter.calcite;

import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.ExpansionLimit;
import dev.quern.rewriter.syntax.FormOperator;
import dev.quern.rewriter.syntax.ParsedSql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Converts syntax trees as they are written: Calcite's own rewrites assume its own types. */
public final class RelationalTrees {
  private static final SqlToRelConverter.Config AS_WRITTEN =
      SqlToRelConverter.config()
          .withExpand(false)
          .withDecorrelationEnabled(false)
          .withRemoveSortInSubQuery(false)
          .withRelBuilderConfigTransform(
              builder ->
                  builder
                      .withSimplify(false)
                      .withSimplifyLimit(false)
                      .withSimplifyValues(false)
                      .withBloat(-1)
                      .withPushJoinCondition(false)
                      .withPruneInputOfAggregate(false)
                      .withAggregateUnique(true));

  private static final CalciteConnectionConfig IGNORING_CASE =
      CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");
  private static final RelDataTypeFactory TYPES = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
  private static final RexBuilder EXPRESSIONS = new RexBuilder(TYPES);

  private static final int MAX_QUERIES = 20_000;

  private RelationalTrees() {}

  public static RelRoot convert(ParsedSql parsed, TableResolver tables) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    List<String> columnNames = new ArrayList<>();
    for (var read : parsed.tables().entrySet()) {
      Optional<List<String>> names = tables.columnNames(read.getValue());
      if (names.isPresent()
          && (tables.takesArguments() || !parsed.arguments().containsKey(read.getKey()))) {
        schema.add(read.getKey(), table(names.get()));
        columnNames.addAll(names.get());
      }
    }
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(schema, List.of(), TYPES, IGNORING_CASE);
    QueryValidator validator = new QueryValidator(catalog, TYPES);
    try {
      SqlNode valid = validator.validate(parsed.tree());
      RelOptCluster cluster =
          RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), EXPRESSIONS);
      return converter(validator, catalog, cluster).convertQuery(valid, false, true);
    } catch (CalciteContextException e) {
      throw new ValidationErrors(parsed, tables, columnNames).translate(e);
    } catch (RuntimeException | AssertionError e) {
      // Calcite wraps every exception that passes through it, including ours.
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof QuernException own) {
          throw own;
        } else if (cause instanceof StackOverflowError tooDeep) {
          throw tooDeep;
        }
      }
      throw ValidationErrors.ofConversion(e);
    }
  }

  /** Returns a converter that limits expansion, since it converts a WITH query at each use. */
  private static SqlToRelConverter converter(
      QueryValidator validator, CalciteCatalogReader catalog, RelOptCluster cluster) {
    ExpansionLimit terms = ExpansionLimit.ofTerms();
    ExpansionLimit queries = new ExpansionLimit(MAX_QUERIES, "subqueries");
    SqlRexConvertletTable convertlets =
        call -> {
          terms.add();
          return convertlet(call);
        };
    return new SqlToRelConverter(null, validator, catalog, cluster, convertlets, AS_WRITTEN) {
      @Override
      protected RelRoot convertQueryRecursive(
          SqlNode query, boolean top, @Nullable RelDataType targetRowType) {
        queries.add();
        if (query instanceof SqlSelect select) {
          select.getSelectList().forEach(column -> terms.add());
        }
        return super.convertQueryRecursive(query, top, targetRowType);
      }
    };
  }

  private static AbstractTable table(List<String> names) {
    return new AbstractTable() {
      @Override
      public RelDataType getRowType(RelDataTypeFactory types) {
        return types.createStructType(
            Collections.nCopies(names.size(), FormOperator.anyType(types)), names);
      }
    };
  }

  private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
    if (!(call.getOperator() instanceof FormOperator)) {
      return StandardConvertletTable.INSTANCE.get(call);
    }
    return (context, form) -> {
      List<RexNode> operands =
          form.getOperandList().stream().map(context::convertExpression).toList();
      RelDataType type = EXPRESSIONS.deriveReturnType(form.getOperator(), operands);
      return EXPRESSIONS.makeCall(form.getParserPosition(), type, form.getOperator(), operands);
    };
  }
}

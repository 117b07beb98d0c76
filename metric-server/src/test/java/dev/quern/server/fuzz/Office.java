package dev.quern.server.fuzz;

import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.model.view.ViewDefinition;
import dev.quern.model.yaml.ViewReader;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Connectors;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Governed views over tables that hold no rows: enough to compile, plan, route and write SQL. */
final class Office implements Catalog {
  static final Instant NOW = Instant.parse("2024-03-15T10:30:00Z");
  static final Identity CLERK =
      new Identity("ann", Set.of("staff"), Map.of("region", List.of("north", "south")));
  static final String SHOP =
      """
      source: orders
      joins:
        - {name: customer, source: customers, on: source.customer_id = customer.id}
        - {name: lines, source: orders, on: lines.id = source.id, cardinality: one_to_many}
      dimensions:
        - {name: id, expr: source.id}
        - {name: day, expr: source.ordered_on}
        - {name: month, expr: "DATE_TRUNC('MONTH', day)"}
        - {name: year, expr: YEAR(month)}
        - {name: at, expr: source.at}
        - {name: channel, expr: source.channel}
        - {name: customer, expr: "IF(is_member('hr'), customer.name, '***')"}
        - {name: region, expr: customer.region}
        - {name: secret, expr: source.units, roles: [hr]}
      measures:
        - {name: total, expr: SUM(source.amount)}
        - {name: sold, expr: COUNT(1)}
        - {name: units, expr: SUM(lines.units)}
        - {name: mean, expr: AVG(source.amount)}
        - {name: largest, expr: MAX(source.amount)}
        - {name: middle, expr: MEDIAN(source.amount)}
        - {name: buyers, expr: COUNT(DISTINCT customer.name)}
        - {name: web_share, expr: MEASURE(total) FILTER (WHERE channel = 'web') / total}
        - {name: so_far, expr: SUM(source.amount), window: [{order: day, range: cumulative}]}
      access: {roles: [staff], row_filter: region = user_attribute('region')}
      materialization:
        materialized_views:
          - {name: daily, dimensions: [day, channel, region], measures: [total, sold, mean]}
      """;

  private static final List<Column> COLUMNS =
      List.of(
          new Column("id", DataType.INTEGER),
          new Column("customer_id", DataType.INTEGER),
          new Column("region_id", DataType.INTEGER),
          new Column("name", DataType.TEXT),
          new Column("region", DataType.TEXT),
          new Column("channel", DataType.TEXT),
          new Column("ordered_on", DataType.DATE),
          new Column("at", DataType.TIMESTAMPTZ),
          new Column("amount", DataType.decimal(10, 2)),
          new Column("units", DataType.BIGINT),
          new Column("weight", DataType.DOUBLE),
          new Column("paid", DataType.BOOLEAN),
          new Column("tags", DataType.TEXT_ARRAY));

  @Override
  public boolean hasSketches() {
    return false;
  }

  /** Every name but the view's is a table. */
  @Override
  public Optional<List<Column>> columns(TableName table) {
    return table.parts().contains("shop") ? Optional.empty() : Optional.of(COLUMNS);
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return List.of();
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    return Optional.of(new EngineFunction(DataType.TEXT, true));
  }

  static ViewDefinition shop() {
    return ViewReader.read("shop", "shop.yaml", SHOP).definition().orElseThrow();
  }

  /** Routes a plan, and writes it for every engine. */
  static void write(Plan plan, Function<MetricQuery, Route> routing) {
    Relation relation = plan.assemble(plan.metricQueries().stream().map(routing).toList());
    for (Connector engine : Connectors.all()) {
      new SqlWriter(engine.dialect()).write(relation, TableName::toString, NOW);
    }
  }

  /** Anything else that an input leads to is a finding. */
  static void succeedsOrRefuses(Runnable work) {
    try {
      work.run();
    } catch (QuernException refusal) {
      if (refusal.code() == ErrorCode.INTERNAL) {
        throw refusal;
      }
    }
  }
}

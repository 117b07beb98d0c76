package dev.quern.server.http.body;

import dev.quern.history.usage.Balance;
import dev.quern.history.usage.UsageReport;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work.Purpose;
import java.math.BigDecimal;
import java.util.List;

/** Queries, costs and savings over the last 30 days, the most expensive first. */
public record UsageBody(
    List<Use> views, List<Use> measures, List<Use> materializations, EngineCost housekeeping) {

  /** The use of one view, measure or materialization. */
  public record Use(
      String view,
      String name,
      long queries,
      long routed,
      long cached,
      BigDecimal timeMs,
      long storageBytes,
      Costs cost,
      Saving saving) {

    static Use of(UsageReport.Line line) {
      return new Use(
          line.view(),
          line.name(),
          line.queries(),
          line.routed(),
          line.cached(),
          Millis.of(line.time()),
          line.balance().storageBytes(),
          Costs.of(line.balance()),
          Saving.of(line.balance()));
    }
  }

  /** What the engine spent, by purpose. */
  public record Costs(
      EngineCost total,
      EngineCost query,
      EngineCost refresh,
      EngineCost freshness,
      EngineCost estimate,
      EngineCost audit) {
    static Costs of(Balance balance) {
      return new Costs(
          EngineCost.of(balance.totalCost()),
          EngineCost.of(balance.cost(Purpose.QUERY)),
          EngineCost.of(balance.cost(Purpose.REFRESH)),
          EngineCost.of(balance.cost(Purpose.FRESHNESS)),
          EngineCost.of(balance.cost(Purpose.ESTIMATE)),
          EngineCost.of(balance.cost(Purpose.AUDIT)));
    }
  }

  /** CPU time and bytes are zero unless the engine reports them. */
  public record EngineCost(BigDecimal engineMs, BigDecimal cpuMs, long bytesScanned) {
    static EngineCost of(Cost cost) {
      return new EngineCost(Millis.of(cost.time()), Millis.of(cost.cpu()), cost.bytesScanned());
    }
  }

  /** Engine time saved: {@code cacheMs} is part of the gross, and the net is that less upkeep. */
  public record Saving(
      BigDecimal grossMs, BigDecimal cacheMs, BigDecimal upkeepMs, BigDecimal netMs) {
    static Saving of(Balance balance) {
      return new Saving(
          Millis.of(balance.grossSaving()),
          Millis.of(balance.queries().cacheSaving()),
          Millis.of(balance.upkeep().time()),
          Millis.of(balance.netSaving()));
    }
  }

  public static UsageBody of(UsageReport usage) {
    return new UsageBody(
        uses(usage.views()),
        uses(usage.measures()),
        uses(usage.materializations()),
        EngineCost.of(usage.housekeeping()));
  }

  private static List<Use> uses(List<UsageReport.Line> lines) {
    return lines.stream().map(Use::of).toList();
  }
}

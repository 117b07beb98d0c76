package dev.quern.server.metrics;

import dev.quern.materializer.advisor.AdvisorConfig;
import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.advisor.BudgetUse;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reports the advisor's budgets and their use. What is not known reads NaN. */
public final class BudgetGauges {
  private final AdvisorService advisor;
  private volatile Optional<BudgetUse> use = Optional.empty();

  public BudgetGauges(Meters meters, AdvisorService advisor, AdvisorConfig config) {
    this.advisor = advisor;
    meters.gauge(
        "quern.advisor.storage.bytes", "Stored by automatic rollups", read(BudgetUse::bytes));
    meters.gauge(
        "quern.advisor.storage.budget.bytes",
        "What automatic rollups may store",
        read(
            it ->
                it.budgetBytes().isPresent() ? (double) it.budgetBytes().getAsLong() : Double.NaN));
    meters.gauge(
        "quern.advisor.compute.seconds",
        "Engine time of automatic rollups in the last 24 hours",
        read(it -> it.compute().toMillis() / 1000.0));
    meters.gauge(
        "quern.advisor.compute.budget.seconds",
        "Engine time that automatic rollups may take in 24 hours",
        read(it -> config.dailyCompute().toMillis() / 1000.0));
  }

  /** Reads the state database, which a scrape must not wait for. */
  public void update() {
    use = advisor.budgetUse();
  }

  private Supplier<Number> read(Function<BudgetUse, Number> value) {
    return () -> use.map(value).orElse(Double.NaN);
  }
}

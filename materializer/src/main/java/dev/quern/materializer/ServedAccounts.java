package dev.quern.materializer;

import dev.quern.history.usage.Accounts;
import dev.quern.history.usage.UsageAccount;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.MaterializationKey;
import java.util.List;
import java.util.Optional;

/** Shows the usage ledger the views, measures and materializations that exist now. */
record ServedAccounts(Inventory inventory) implements Accounts {
  @Override
  public boolean exists(UsageAccount account) {
    Views views = inventory.views();
    Optional<MetricView> view = views.find(account.view()).or(() -> views.star(account.view()));
    return switch (account.kind()) {
      case HOUSEKEEPING -> true;
      case VIEW -> view.isPresent();
      case MEASURE -> view.flatMap(found -> found.measure(account.name())).isPresent();
      case MATERIALIZATION ->
          inventory.find(new MaterializationKey(account.view(), account.name())).isPresent();
    };
  }

  @Override
  public List<Materialized> materializations() {
    return inventory.all().stream()
        .map(
            each ->
                new Materialized(
                    each.view().name(),
                    each.name(),
                    measuresOf(each.rollup()),
                    each.generation() != null,
                    each.row().footprint().bytes()))
        .toList();
  }

  /** Queries charge a model's metrics, so their upkeep goes there too. */
  private static List<UsageAccount> measuresOf(Rollup rollup) {
    String view = rollup.view().model().orElse(rollup.view().name());
    return rollup.measureNames().stream().map(name -> UsageAccount.ofMeasure(view, name)).toList();
  }
}

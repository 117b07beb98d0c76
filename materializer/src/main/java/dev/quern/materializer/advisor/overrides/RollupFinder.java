package dev.quern.materializer.advisor.overrides;

import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.DecisionLog;
import dev.quern.materializer.advisor.decisions.Forecast;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.Origin;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.state.MaterializationKey;
import dev.quern.warehouse.TableSize;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rollup that an operator names: one that exists, once did, or was recommended. */
record RollupFinder(Inventory inventory, OverrideStore overrides, DecisionLog log) {

  /** The view is needed only where several have a rollup of that name. */
  Advice find(String name, @Nullable String view) {
    Map<MaterializationKey, Advice> found = new LinkedHashMap<>();
    known(name)
        .filter(advice -> advice.name().equalsIgnoreCase(name))
        .filter(advice -> view == null || advice.view().equalsIgnoreCase(view))
        .forEach(advice -> found.putIfAbsent(advice.key(), advice));
    if (found.isEmpty()) {
      throw unknown(name, view);
    }
    if (found.size() > 1) {
      List<String> views = found.values().stream().map(Advice::view).sorted().toList();
      throw new QuernException(
          ErrorCode.INVALID_REQUEST,
          "Views %s each have a rollup '%s'; say which view"
              .formatted(String.join(" and ", views), name));
    }
    Advice advice = found.values().iterator().next();
    if (inventory.find(advice.key()).filter(it -> it.origin() == Origin.DECLARED).isPresent()) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST,
          "'%s' is declared by view %s, so the advisor leaves it alone; change it in the view's file"
              .formatted(advice.name(), advice.view()));
    }
    return advice;
  }

  /**
   * Lists the rollups that may be meant, from the most detailed source first. Pins and vetoes
   * outlast the log and even the view.
   */
  private Stream<Advice> known(String name) {
    return Stream.of(
            inventory.all().stream()
                .filter(existing -> existing.name().equalsIgnoreCase(name))
                .map(existing -> Advice.of(existing, "", Forecast.NONE)),
            log.adviceNamed(name.toLowerCase(Locale.ROOT)).stream(),
            overrides.vetoes().stream().map(veto -> bare(veto.key())),
            overrides.pins().stream().map(RollupFinder::bare))
        .flatMap(advice -> advice);
  }

  private static Advice bare(MaterializationKey key) {
    return Advice.of(key, new TableSize(0, 0), "");
  }

  private QuernException unknown(String name, @Nullable String view) {
    List<Materialization> existing =
        view == null ? inventory.all() : inventory.of(inventory.views().get(view));
    return new QuernException(
        ErrorCode.UNKNOWN_MATERIALIZATION,
        "Unknown rollup '%s'%s%s"
            .formatted(
                name,
                view == null ? "" : " of view " + view,
                Suggestions.didYouMean(
                    name, existing.stream().map(Materialization::name).toList())));
  }
}

package dev.quern.materializer.advisor;

import static java.util.Objects.requireNonNull;

import dev.quern.history.LoggedShape;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.Forecast;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What would serve the shapes of a log.
 *
 * @param shapes those that took the most time first, then the most asked
 * @param existing the materializations that serve some of them already, or will once built
 * @param recommended what the advisor would build if the log were all the demand
 */
public record LogAdvice(List<Served> shapes, List<Advice> existing, List<Advice> recommended) {
  /** The smallest rollup that would serve a shape, or why there is none. */
  public record Served(
      LoggedShape asked,
      List<String> dimensions,
      List<String> measures,
      @Nullable String rollup,
      @Nullable String reason) {}

  private record Offer(Rollup rollup, Advice advice, boolean isSized) {}

  static LogAdvice of(
      List<LoggedShape> log,
      List<Materialization> existing,
      List<Advice> recommended,
      Function<LoggedShape, String> whyUnserved) {
    List<Offer> offers = new ArrayList<>();
    for (Materialization each : existing) {
      boolean isBuilt = each.generation() != null;
      Advice advice = Advice.of(each, isBuilt ? "built" : "not built yet", Forecast.NONE);
      offers.add(new Offer(each.rollup(), advice, isBuilt));
    }
    Map<String, MetricView> views = new HashMap<>();
    log.forEach(asked -> views.put(asked.view().name(), asked.view()));
    for (Advice advice : recommended) {
      Rollup.of(requireNonNull(views.get(advice.view())), requireNonNull(advice.spec()))
          .ifPresent(rollup -> offers.add(new Offer(rollup, advice, advice.bytes() > 0)));
    }
    offers.sort(
        Comparator.comparing((Offer offer) -> !offer.isSized())
            .thenComparingLong(offer -> offer.advice().rows()));

    List<Served> shapes = new ArrayList<>();
    Set<Advice> used = new LinkedHashSet<>();
    var byCost = Comparator.comparing(LoggedShape::time).thenComparingLong(LoggedShape::queries);
    for (LoggedShape asked : log.stream().sorted(byCost.reversed()).toList()) {
      Optional<Advice> best =
          offers.stream()
              .filter(offer -> asked.isServedBy(offer.rollup()))
              .map(Offer::advice)
              .findFirst();
      best.ifPresent(used::add);
      Rollup own = Rollup.of(asked.view(), asked.shape()).orElseThrow();
      shapes.add(
          new Served(
              asked,
              own.dimensionNames(),
              own.measureNames(),
              best.map(Advice::name).orElse(null),
              best.isPresent() ? null : whyUnserved.apply(asked)));
    }
    recommended.forEach(used::remove);
    return new LogAdvice(shapes, List.copyOf(used), recommended);
  }
}

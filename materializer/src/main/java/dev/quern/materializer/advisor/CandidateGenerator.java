package dev.quern.materializer.advisor;

import dev.quern.materializer.advisor.CandidateSelector.Choice;
import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.advisor.sizing.SizeEstimator;
import dev.quern.materializer.advisor.sizing.SourceSample;
import dev.quern.materializer.advisor.sizing.SourceSampler;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.routing.Router;
import dev.quern.rewriter.view.MetricView;
import dev.quern.warehouse.TableSize;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Proposes new rollups for a view, priced from a sample, and vets those that are chosen. */
final class CandidateGenerator {
  private static final Duration SET_ASIDE_FOR = Duration.ofHours(1);
  private static final int MOST_UNSIZED = 3;
  private static final TableSize UNSIZED = new TableSize(0, 0);

  private record Grain(String view, Set<Expr> columns) {
    static Grain of(MetricView view, RollupSpec spec) {
      return new Grain(view.name(), Set.copyOf(spec.grain()));
    }
  }

  private final SourceSampler sampler;
  private final SizeEstimator sizer;
  private final OverrideStore controls;
  private final Clock clock;
  private final Map<Grain, Instant> setAsideUntil = new HashMap<>();

  CandidateGenerator(
      SourceSampler sampler, SizeEstimator sizer, OverrideStore controls, Clock clock) {
    this.sampler = sampler;
    this.sizer = sizer;
    this.controls = controls;
    this.clock = clock;
  }

  /** Keeps a rollup that failed to build, and its twins, from being tried again for a while. */
  void setAside(Rollup rollup) {
    setAsideUntil.put(Grain.of(rollup.view(), rollup.spec()), clock.instant().plus(SET_ASIDE_FOR));
  }

  List<RollupCandidate> of(ViewProfile facts) {
    setAsideUntil.values().removeIf(clock.instant()::isAfter);
    BitSet wanting = facts.wanting();
    List<RollupSpec> shapes =
        facts.workload.shapes().stream().map(ViewWorkload.Asked::shape).toList();
    boolean isWanted =
        facts.view.definition().materialization().auto()
            && wanting.stream().anyMatch(shape -> couldServe(facts.view, shapes.get(shape)));
    if (!isWanted) {
      return List.of();
    }
    // An automatic rollup counts as a shape, so that it is offered widened.
    List<RollupSpec> specs = new ArrayList<>(shapes);
    facts.automatic.forEach(rollup -> specs.add(rollup.spec()));
    specs.replaceAll(
        spec ->
            spec.isAggregated() ? spec : new RollupSpec(List.of(), List.of(Aggregate.ROW_COUNT)));
    var lattice = new Lattice(facts.view, specs);
    return sampler
        .of(facts.view, lattice.columns(), facts.costs.sourceRows())
        .map(sample -> price(facts, lattice, sample))
        .orElse(List.of());
  }

  /**
   * The prospect as it really is: empty if it may not be built, at its true size if it was built
   * before, and serving only what the router would send to it.
   */
  Optional<RollupCandidate> vet(ViewProfile facts, RollupCandidate chosen, BitSet reliedOn) {
    Optional<Rollup> allowed = allowed(facts, chosen);
    return allowed.map(
        rollup -> {
          BitSet serves = (BitSet) chosen.serves().clone();
          reliedOn.stream()
              .filter(shape -> !Router.serves(rollup, facts.workload.shapes().get(shape).shape()))
              .forEach(serves::clear);
          double refresh =
              facts.costs.refreshPerDay(Inventory.automaticName(rollup), rollup.spec());
          return chosen
              .serving(serves)
              .priced(
                  sizer.recall(rollup).orElse(chosen.size()),
                  Math.max(refresh, chosen.refreshPerDay()));
        });
  }

  /** The hottest shapes that want a rollup and that no sample sizes, each as it is. */
  List<Choice> unsized(ViewProfile facts) {
    if (!facts.view.definition().materialization().auto()) {
      return List.of();
    }
    Optional<SourceSample> kept = sampler.kept(facts.view, facts.costs.sourceRows());
    double[] times = facts.times(facts.built());
    return facts.wanting().stream()
        .mapToObj(
            shape -> {
              RollupSpec spec = facts.workload.shapes().get(shape).shape();
              BitSet itself = new BitSet();
              itself.set(shape);
              return new RollupCandidate(
                  spec, itself, UNSIZED, facts.costs.refreshPerDay(spec), null);
            })
        .filter(alone -> kept.filter(sample -> sample.has(alone.spec().grain())).isEmpty())
        .filter(alone -> couldServe(facts.view, alone.spec()))
        .flatMap(
            alone ->
                allowed(facts, alone)
                    .map(rollup -> new Choice(rollup, UNSIZED, facts.forecast(alone, times)))
                    .stream())
        .limit(MOST_UNSIZED)
        .toList();
  }

  private Optional<Rollup> allowed(ViewProfile facts, RollupCandidate prospect) {
    return rollupOf(facts.view, prospect)
        .filter(rollup -> !controls.isVetoed(rollup))
        .filter(rollup -> facts.all().noneMatch(other -> other.spec().equals(rollup.spec())));
  }

  static Optional<Rollup> rollupOf(MetricView view, RollupCandidate prospect) {
    return Rollup.of(view, RollupSpec.of(prospect.spec().grain(), prospect.spec().components()));
  }

  private List<RollupCandidate> price(ViewProfile facts, Lattice lattice, SourceSample sample) {
    BitSet open =
        BitSets.where(
            facts.workload.shapes().size(),
            shape -> facts.workload.shapes().get(shape).shape().isAggregated());
    facts.promised.forEach(rollup -> open.andNot(rollup.serves()));
    ToLongFunction<BitSet> rowsAt =
        grain -> {
          List<Expr> columns = lattice.stored(grain);
          return sample.has(columns) ? sample.groups(columns) : Long.MAX_VALUE;
        };
    long mostRows =
        facts.workload.shapes().stream()
            .mapToLong(asked -> facts.costs.mostRows(asked.shape()))
            .max()
            .orElse(0);
    List<RollupCandidate> prospects = new ArrayList<>();
    for (Lattice.Node node : GrainMerger.of(lattice, rowsAt, facts.costs.smallRows(), mostRows)) {
      BitSet serves = lattice.servedBy(node);
      serves.and(open);
      RollupSpec spec = lattice.draft(node);
      if (!serves.isEmpty()
          && sample.groups(spec.grain()) <= facts.costs.mostRows(spec)
          && couldServe(facts.view, spec)
          && !setAsideUntil.containsKey(Grain.of(facts.view, spec))) {
        TableSize size =
            sizer.estimate(sample, spec.grain(), spec.components(), facts.costs.copiedRows(spec));
        prospects.add(
            new RollupCandidate(spec, serves, size, refreshPerDay(facts, spec, serves), null));
      }
    }
    return prospects;
  }

  /** No cheaper than a rollup that it covers, or a dear one would be replaced by its clones. */
  private static double refreshPerDay(ViewProfile facts, RollupSpec spec, BitSet serves) {
    return facts.automatic.stream()
        .filter(old -> old.spec().merges() == spec.merges())
        .filter(old -> !old.serves().isEmpty() && BitSets.minus(old.serves(), serves).isEmpty())
        .mapToDouble(RollupCandidate::refreshPerDay)
        .reduce(facts.costs.refreshPerDay(spec), Math::max);
  }

  private boolean couldServe(MetricView view, RollupSpec spec) {
    return sizer.couldServe(view, view.dataset().tablesFor(spec.columns()));
  }
}

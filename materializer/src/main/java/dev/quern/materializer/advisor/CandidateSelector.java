package dev.quern.materializer.advisor;

import dev.quern.materializer.advisor.decisions.Forecast;
import dev.quern.materializer.advisor.selection.Selection;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.warehouse.TableSize;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Puts the rollups of all views before one selection, since they share one budget. */
final class CandidateSelector {
  /** Each round corrects or strikes out the choices that did not bear a closer look. */
  private static final int MOST_ROUNDS = 12;

  /** A prospect of a view, and where that view's shapes begin among the needs. */
  record Entry(ViewProfile facts, int firstNeed, RollupCandidate prospect, boolean isVetted) {}

  /** A rollup to build, and what is expected of it. */
  record Choice(Rollup rollup, TableSize size, Forecast forecast) {}

  private final List<Selection.Need> needs = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final long room;

  /** {@code proposals} gives the new rollups to consider beside the automatic ones. */
  CandidateSelector(
      List<ViewProfile> cases, Function<ViewProfile, List<RollupCandidate>> proposals, long room) {
    this.room = room;
    for (ViewProfile facts : cases) {
      int first = needs.size();
      double[] times = facts.times(facts.fixed);
      for (int shape = 0; shape < times.length; shape++) {
        needs.add(new Selection.Need(facts.workload.shapes().get(shape).perDay(), times[shape]));
      }
      facts.automatic.forEach(rollup -> entries.add(new Entry(facts, first, rollup, true)));
      proposals.apply(facts).forEach(rollup -> entries.add(new Entry(facts, first, rollup, false)));
    }
  }

  List<Entry> select() {
    return Selection.choose(needs, entries.stream().map(CandidateSelector::option).toList(), room)
        .stream()
        .mapToObj(entries::get)
        .toList();
  }

  /** The new rollups to build, those that save the most first. */
  List<Choice> toBuild(CandidateGenerator proposals) {
    for (int round = 1; ; round++) {
      List<Entry> chosen = select();
      List<Entry> sound = new ArrayList<>();
      for (Entry entry : chosen) {
        if (entry.isVetted() || vet(entry, chosen, proposals)) {
          sound.add(entry);
        }
      }
      if (sound.size() == chosen.size() || round == MOST_ROUNDS) {
        return choices(sound);
      }
    }
  }

  /** False if the entry had to be corrected or removed. */
  private boolean vet(Entry entry, List<Entry> chosen, CandidateGenerator proposals) {
    ViewProfile facts = entry.facts();
    BitSet reliedOn = (BitSet) entry.prospect().serves().clone();
    for (Entry other : chosen) {
      if (other.facts().equals(facts)
          && facts.timeOn(other.prospect()) < facts.timeOn(entry.prospect())) {
        reliedOn.andNot(other.prospect().serves());
      }
    }
    Optional<RollupCandidate> vetted = proposals.vet(facts, entry.prospect(), reliedOn);
    int index = entries.indexOf(entry);
    if (vetted.isEmpty()) {
      entries.remove(index);
      return false;
    }
    entries.set(index, new Entry(facts, entry.firstNeed(), vetted.get(), true));
    return vetted.get().equals(entry.prospect());
  }

  /** Each shape is credited to the smallest rollup that serves it, as the router would have it. */
  private static List<Choice> choices(List<Entry> chosen) {
    Map<ViewProfile, double[]> times = new HashMap<>();
    List<Choice> choices = new ArrayList<>();
    for (Entry entry :
        chosen.stream()
            .sorted(Comparator.comparingLong(each -> each.prospect().size().rows()))
            .toList()) {
      ViewProfile facts = entry.facts();
      RollupCandidate prospect = entry.prospect();
      double[] without = times.computeIfAbsent(facts, any -> facts.times(facts.fixed));
      if (prospect.existing() == null) {
        Rollup rollup = CandidateGenerator.rollupOf(facts.view, prospect).orElseThrow();
        choices.add(new Choice(rollup, prospect.size(), facts.forecast(prospect, without)));
      }
      prospect.serves().stream()
          .forEach(shape -> without[shape] = Math.min(without[shape], facts.timeOn(prospect)));
    }
    choices.sort(
        Comparator.comparing((Choice choice) -> choice.forecast().savingPerDay()).reversed());
    return choices;
  }

  private static Selection.Option option(Entry entry) {
    RollupCandidate prospect = entry.prospect();
    ViewCosts costs = entry.facts().costs;
    BitSet serves = new BitSet();
    prospect.serves().stream().forEach(shape -> serves.set(entry.firstNeed() + shape));
    boolean exists = prospect.existing() != null;
    return new Selection.Option(
        serves,
        prospect.size().bytes(),
        entry.facts().timeOn(prospect),
        prospect.refreshPerDay() + costs.idlePerDay(prospect.size()),
        exists ? 0 : costs.buildPerDay(),
        exists);
  }
}

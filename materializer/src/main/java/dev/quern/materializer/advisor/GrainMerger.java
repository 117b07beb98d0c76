package dev.quern.materializer.advisor;

import dev.quern.materializer.advisor.Lattice.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Lists the rollups worth considering: each shape, as it is and widened, and their merges. */
final class GrainMerger {
  /** Every union of this many of the hottest grains is tried. */
  private static final int HOTTEST = 8;

  /** A grain tries to join only the few groups that it has most in common with. */
  private static final int NEIGHBOURS = 3;

  private static final int SIZE_STEP = 4;

  private final Lattice lattice;
  private final ToLongFunction<BitSet> rowsAt;
  private final Set<BitSet> grains = new LinkedHashSet<>();

  private GrainMerger(Lattice lattice, ToLongFunction<BitSet> estimate) {
    Map<BitSet, Long> known = new HashMap<>();
    this.lattice = lattice;
    this.rowsAt = grain -> known.computeIfAbsent(grain, estimate::applyAsLong);
  }

  /**
   * Returns the nodes to consider. The lattice must have its hottest shapes first.
   *
   * @param smallRows the size below which a rollup gets no faster
   */
  static Set<Node> of(
      Lattice lattice, ToLongFunction<BitSet> estimate, long smallRows, long mostRows) {
    return new GrainMerger(lattice, estimate).find(smallRows, mostRows);
  }

  private Set<Node> find(long smallRows, long mostRows) {
    Set<Node> nodes = new LinkedHashSet<>();
    Map<BitSet, BitSet> unmergeable = new LinkedHashMap<>();
    for (Lattice.Shape shape : lattice.shapes()) {
      shape
          .nodes()
          .filter(node -> rowsAt.applyAsLong(node.grain()) <= mostRows)
          .forEach(nodes::add);
      Optional.ofNullable(shape.merging())
          .filter(nodes::contains)
          .ifPresent(node -> grains.add(node.grain()));
      Optional.ofNullable(shape.exact())
          .filter(nodes::contains)
          .ifPresent(node -> unmergeable.merge(node.grain(), node.components(), BitSets::union));
    }
    List<BitSet> groups = List.copyOf(grains);
    uniteAll(groups.subList(0, Math.min(HOTTEST, groups.size())), mostRows);
    for (long limit = Math.max(1, smallRows / SIZE_STEP);
        limit < mostRows * SIZE_STEP;
        limit *= SIZE_STEP) {
      groups = cluster(groups, Math.min(limit, mostRows));
      grains.addAll(groups);
    }
    // Distinct counts and percentiles stay apart, so that the others keep their delta refresh.
    unmergeable.forEach((grain, components) -> nodes.add(new Node(grain, components)));
    grains.forEach(grain -> nodes.add(lattice.widest(grain)));
    return nodes;
  }

  private void uniteAll(List<BitSet> hottest, long mostRows) {
    Set<BitSet> unions = new LinkedHashSet<>();
    for (BitSet grain : hottest) {
      unions.addAll(
          unions.stream()
              .map(union -> BitSets.union(union, grain))
              .filter(union -> rowsAt.applyAsLong(union) <= mostRows)
              .toList());
      unions.add(grain);
    }
    grains.addAll(unions);
  }

  /** Merges each grain into the group that it enlarges least, if that stays within the limit. */
  private List<BitSet> cluster(List<BitSet> members, long limit) {
    List<BitSet> groups = new ArrayList<>();
    List<BitSet> tooLarge = new ArrayList<>();
    for (BitSet grain : members) {
      if (rowsAt.applyAsLong(grain) > limit) {
        tooLarge.add(grain);
        continue;
      }
      ToLongFunction<BitSet> merged = group -> rowsAt.applyAsLong(BitSets.union(group, grain));
      groups.stream()
          .map(group -> Map.entry(group, BitSets.minus(grain, group).cardinality()))
          .sorted(Map.Entry.comparingByValue())
          .limit(NEIGHBOURS)
          .map(Map.Entry::getKey)
          .filter(group -> merged.applyAsLong(group) <= limit)
          .min(
              Comparator.comparingLong(
                  group -> merged.applyAsLong(group) - rowsAt.applyAsLong(group)))
          .ifPresentOrElse(
              group -> groups.set(groups.indexOf(group), BitSets.union(group, grain)),
              () -> groups.add(grain));
    }
    groups.addAll(tooLarge);
    return groups;
  }
}

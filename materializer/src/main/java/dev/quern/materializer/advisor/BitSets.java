package dev.quern.materializer.advisor;

import java.util.BitSet;
import java.util.function.IntPredicate;

/** Operations on sets of bits that leave their arguments alone. */
final class BitSets {
  private BitSets() {}

  static BitSet where(int size, IntPredicate isSet) {
    BitSet bits = new BitSet(size);
    for (int i = 0; i < size; i++) {
      if (isSet.test(i)) {
        bits.set(i);
      }
    }
    return bits;
  }

  static BitSet union(BitSet one, BitSet other) {
    BitSet both = (BitSet) one.clone();
    both.or(other);
    return both;
  }

  static BitSet minus(BitSet one, BitSet other) {
    BitSet rest = (BitSet) one.clone();
    rest.andNot(other);
    return rest;
  }

  static BitSet complement(BitSet bits, int size) {
    BitSet others = (BitSet) bits.clone();
    others.flip(0, size);
    return others;
  }
}

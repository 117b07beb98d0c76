package dev.quern.materializer.serving.tier;

import com.google.common.collect.Iterables;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Zones;
import dev.quern.rewriter.incremental.BagAlgebra;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Tracks the time zones whose rules the warehouse and the embedded engine agree on. Each has its
 * own edition of the zone database, and governments keep changing theirs. Any thread may ask, but
 * only one may compare.
 */
final class AgreedTimeZones {
  /** The warehouse may be upgraded while Quern runs. */
  private static final Duration RECHECK_AFTER = Duration.ofHours(6);

  private static final long MICROS_PER_SECOND = 1_000_000;

  /** Four digits in this base count the hours from 1970 to 2040. */
  private static final int BASE = 28;

  private static final int DIGITS = 4;

  private final Clock clock;
  private final Set<String> asked = ConcurrentHashMap.newKeySet();
  private final Set<String> agreed = ConcurrentHashMap.newKeySet();
  private final Map<String, Instant> comparedAt = new HashMap<>();

  AgreedTimeZones(Clock clock) {
    this.clock = clock;
  }

  /**
   * Tells whether the engines agree on a zone. For a named zone it returns false until the zone has
   * been compared, which this call requests.
   */
  boolean include(String zone) {
    if (ZoneId.of(zone).getRules().isFixedOffset()) {
      return true;
    }
    asked.add(zone);
    return agreed.contains(zone);
  }

  /** Compares one zone that is due. {@code sameOnBoth} runs a statement on the two engines. */
  void compareNext(Predicate<Relation> sameOnBoth) {
    Instant now = clock.instant();
    comparedAt.values().removeIf(now.minus(RECHECK_AFTER)::isAfter);
    asked.removeAll(comparedAt.keySet());
    String zone = Iterables.getFirst(asked, null);
    if (zone != null) {
      agreed.remove(zone);
      if (sameOnBoth.test(checksumOfOffsets(zone))) {
        agreed.add(zone);
      }
      comparedAt.put(zone, now);
    }
  }

  private static Relation checksumOfOffsets(String zone) {
    Relation hours = hours();
    Expr hour = hours.fields().get(0);
    Expr instant =
        Calls.of(
            Builtin.ADD_MICROS,
            DataType.TIMESTAMPTZ,
            Calls.instant(Instant.EPOCH),
            Arithmetic.multiply(hour, Literal.bigint(3600 * MICROS_PER_SECOND)));
    Expr offset =
        Calls.of(
            Builtin.MICROS_BETWEEN,
            DataType.BIGINT,
            Zones.local(instant, ZoneOffset.UTC),
            Zones.local(instant, ZoneId.of(zone)));
    Expr seconds =
        Calls.of(Builtin.QUOTIENT, DataType.BIGINT, offset, Literal.bigint(MICROS_PER_SECOND));
    return hours.aggregate(
        List.of(),
        List.of(
            Aggregate.of(
                AggregateFunction.SUM, DataType.BIGINT, Arithmetic.multiply(seconds, hour))));
  }

  private static Relation hours() {
    Relation all = digits();
    for (int place = 1; place < DIGITS; place++) {
      all = new Relation.Join(Relation.Join.Kind.INNER, all, digits(), Literal.TRUE);
    }
    Expr number = Literal.bigint(0);
    for (Field digit : all.fields()) {
      number = Arithmetic.add(Arithmetic.multiply(number, Literal.bigint(BASE)), digit);
    }
    return all.project(List.of(number));
  }

  private static Relation digits() {
    return BagAlgebra.union(
        IntStream.range(0, BASE)
            .mapToObj(digit -> new Relation.OneRow().project(List.of(Literal.bigint(digit))))
            .toList());
  }
}

package dev.quern.rewriter.derivation;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Zones;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A comparison of an instant with a constant, which may be a bucket's start in some zone. */
public record InstantRange(Call call, Instant boundary) {
  public static Optional<InstantRange> of(Expr expr) {
    if (!(expr instanceof Call call)) {
      return Optional.empty();
    }
    return TimeUse.boundary(call, Instant.class, ChronoUnit.MICROS)
        .map(boundary -> new InstantRange(call, boundary));
  }

  Expr instant() {
    return call.arg(0);
  }

  /** Rewrites it to compare local times, unless the zone's clock shows the boundary twice. */
  public Optional<Expr> onClockOf(ZoneId zone) {
    LocalDateTime local = LocalDateTime.ofInstant(boundary, zone);
    if (zone.getRules().getValidOffsets(local).size() != 1) {
      return Optional.empty();
    }
    return Optional.of(compare(Zones.local(instant(), zone), local));
  }

  /**
   * Rewrites it to compare the time without zone that the instant was made from, unless the clock
   * changes so near the boundary that the two could be ordered differently.
   */
  Optional<Expr> withoutZone() {
    if (!(instant() instanceof Call fromLocal) || !fromLocal.is(Builtin.FROM_LOCAL)) {
      return Optional.empty();
    }
    ZoneId zone = InstantBucket.zoneOf(fromLocal);
    ZoneRules rules = zone.getRules();
    boolean isNearChange =
        isNear(rules.previousTransition(boundary.plusNanos(1)))
            || isNear(rules.nextTransition(boundary));
    return isNearChange
        ? Optional.empty()
        : Optional.of(compare(fromLocal.arg(0), LocalDateTime.ofInstant(boundary, zone)));
  }

  private boolean isNear(@Nullable ZoneOffsetTransition change) {
    return change != null
        && Duration.between(boundary, change.getInstant())
                .abs()
                .compareTo(change.getDuration().abs())
            <= 0;
  }

  private Expr compare(Expr time, LocalDateTime local) {
    Builtin side =
        call.is(Builtin.LESS) || call.is(Builtin.LESS_OR_EQUAL)
            ? Builtin.LESS
            : Builtin.GREATER_OR_EQUAL;
    return Calls.test(side, time, new Literal(local, DataType.TIMESTAMP));
  }
}

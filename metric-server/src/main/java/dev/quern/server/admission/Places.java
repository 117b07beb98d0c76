package dev.quern.server.admission;

import dev.quern.model.error.LimitText;
import dev.quern.server.config.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The queries that use the engine, and the limits on them. Not safe for concurrent use. */
final class Places {
  private final Limits.Queries limits;
  private final Map<Ticket, Seat> taken = new HashMap<>();
  private final Map<Seat, Integer> bySeat = new HashMap<>();
  private int base;

  /** The places of one viewer in one lane. */
  record Seat(String viewer, Lane lane) {}

  /** A limit that keeps a query out. */
  enum Bar {
    PER_USER,
    BASE,
    OVERALL
  }

  Places(Limits.Queries limits) {
    this.limits = limits;
  }

  Optional<Bar> bar(Seat seat) {
    if (heldIn(seat) >= limits.perUser()) {
      return Optional.of(Bar.PER_USER);
    }
    if (seat.lane() == Lane.BASE && base >= limits.base()) {
      return Optional.of(Bar.BASE);
    }
    return taken.size() >= limits.overall() ? Optional.of(Bar.OVERALL) : Optional.empty();
  }

  /** The queries of which one must end before a query in this seat can begin. */
  List<Ticket> inTheWayOf(Seat seat) {
    Predicate<Seat> counts =
        switch (bar(seat).orElse(Bar.OVERALL)) {
          case PER_USER -> seat::equals;
          case BASE -> other -> other.lane() == Lane.BASE;
          case OVERALL -> any -> true;
        };
    return taken.entrySet().stream()
        .filter(each -> counts.test(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  String describe(Bar bar) {
    return switch (bar) {
      case PER_USER ->
          "you have "
              + limits.perUser()
              + " such queries running"
              + LimitText.key("concurrent_queries_per_user");
      case BASE ->
          limits.base()
              + " queries are reading source rows"
              + LimitText.key("concurrent_base_queries");
      case OVERALL ->
          limits.overall() + " queries are running" + LimitText.key("concurrent_queries");
    };
  }

  void take(Ticket ticket, Seat seat) {
    taken.put(ticket, seat);
    bySeat.merge(seat, 1, Integer::sum);
    base += seat.lane() == Lane.BASE ? 1 : 0;
  }

  /** Whether it had a place. */
  boolean free(Ticket ticket) {
    Seat seat = taken.remove(ticket);
    if (seat == null) {
      return false;
    }
    bySeat.computeIfPresent(seat, (same, held) -> held == 1 ? null : held - 1);
    base -= seat.lane() == Lane.BASE ? 1 : 0;
    return true;
  }

  int heldIn(Seat seat) {
    return bySeat.getOrDefault(seat, 0);
  }

  int heldIn(Lane lane) {
    return lane == Lane.BASE ? base : taken.size() - base;
  }

  List<Ticket> holders() {
    return List.copyOf(taken.keySet());
  }
}

package dev.quern.server.admission;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.quern.model.error.LimitText;
import dev.quern.server.config.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Counts the running queries against the concurrency limits. It is not thread-safe. */
final class Slots {
  private final Limits.Queries limits;
  private final Map<Ticket, Owner> taken = new HashMap<>();
  private final Multiset<Owner> byOwner = HashMultiset.create();
  private int takenInBaseLane;

  /** A viewer in one lane, which is the unit that the per-user limit counts. */
  record Owner(String viewer, Lane lane) {}

  /** A concurrency limit that can keep a query waiting. */
  enum Limit {
    PER_USER,
    BASE,
    OVERALL
  }

  Slots(Limits.Queries limits) {
    this.limits = limits;
  }

  Optional<Limit> limitReached(Owner owner) {
    if (heldBy(owner) >= limits.perUser()) {
      return Optional.of(Limit.PER_USER);
    }
    if (owner.lane() == Lane.BASE && takenInBaseLane >= limits.base()) {
      return Optional.of(Limit.BASE);
    }
    return taken.size() >= limits.overall() ? Optional.of(Limit.OVERALL) : Optional.empty();
  }

  /** Returns the running queries of which one must end before the owner can start another. */
  List<Ticket> blocking(Owner owner) {
    Predicate<Owner> counts =
        switch (limitReached(owner).orElse(Limit.OVERALL)) {
          case PER_USER -> owner::equals;
          case BASE -> other -> other.lane() == Lane.BASE;
          case OVERALL -> any -> true;
        };
    return List.copyOf(Maps.filterValues(taken, counts::test).keySet());
  }

  String describe(Limit limit) {
    return switch (limit) {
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

  void take(Ticket ticket, Owner owner) {
    taken.put(ticket, owner);
    byOwner.add(owner);
    takenInBaseLane += owner.lane() == Lane.BASE ? 1 : 0;
  }

  /** Frees the ticket's slot, and returns whether it had one. */
  boolean free(Ticket ticket) {
    Owner owner = taken.remove(ticket);
    if (owner == null) {
      return false;
    }
    byOwner.remove(owner);
    takenInBaseLane -= owner.lane() == Lane.BASE ? 1 : 0;
    return true;
  }

  int heldBy(Owner owner) {
    return byOwner.count(owner);
  }

  int heldIn(Lane lane) {
    return lane == Lane.BASE ? takenInBaseLane : taken.size() - takenInBaseLane;
  }

  List<Ticket> holders() {
    return List.copyOf(taken.keySet());
  }
}

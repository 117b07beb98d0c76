package dev.quern.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Delays the sign-ins of a client that keeps failing. Right and wrong passwords wait equally long,
 * or the delay would reveal which is which. Other addresses are never delayed.
 */
final class SignInThrottle {
  private static final int FREE_FAILURES_PER_NAME = 3;
  private static final int FREE_FAILURES_PER_ADDRESS = 50;
  private static final Duration FIRST_DELAY = Duration.ofMillis(125);
  private static final int MAX_DOUBLINGS = 4;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(4);
  private static final Duration FORGET_AFTER = Duration.ofMinutes(15);
  private static final int MAX_CLIENTS = 50_000;
  private static final int LONGEST_NAME = 128;

  /** Someone at an address who claims a name. */
  record Client(String address, String name) {
    Client {
      name = name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }
  }

  private final Cache<Client, Streak> byClient = newCache();
  private final Cache<String, Streak> byAddress = newCache();
  private final Cache<Client, Boolean> signedIn =
      Caffeine.newBuilder().maximumSize(MAX_CLIENTS).build();
  private final Clock clock;

  SignInThrottle(Clock clock) {
    this.clock = clock;
  }

  boolean isClear(Client client) {
    return streaks(client).isEmpty();
  }

  /** Reserves the client's next attempt and returns its delay, or refuses if that is too long. */
  synchronized Duration takeTurn(Client client) {
    Instant now = clock.instant();
    List<Streak> streaks = streaks(client);
    Instant turn =
        streaks.stream()
            .map(Streak::nextTurn)
            .filter(now::isBefore)
            .max(Comparator.naturalOrder())
            .orElse(now);
    Duration wait = Duration.between(now, turn);
    if (wait.compareTo(LONGEST_WAIT) > 0) {
      throw new QuernException(
          ErrorCode.TOO_MANY_ATTEMPTS,
          "too many failed sign-ins from this address; try again in a few seconds");
    }
    streaks.forEach(streak -> streak.lastTurn = turn);
    return wait;
  }

  synchronized void failed(Client client) {
    Instant now = clock.instant();
    byClient.put(
        client, byClient.get(client, key -> new Streak(FREE_FAILURES_PER_NAME)).failed(now));
    String address = client.address();
    byAddress.put(
        address, byAddress.get(address, key -> new Streak(FREE_FAILURES_PER_ADDRESS)).failed(now));
  }

  void succeeded(Client client) {
    byClient.invalidate(client);
    signedIn.put(client, true);
  }

  /**
   * Returns the streaks that delay a client. Once it has signed in from an address, failures there
   * under other names no longer count against it.
   */
  private List<Streak> streaks(Client client) {
    Streak shared =
        signedIn.getIfPresent(client) == null ? byAddress.getIfPresent(client.address()) : null;
    return Stream.concat(
            Stream.ofNullable(byClient.getIfPresent(client)), Stream.ofNullable(shared))
        .filter(streak -> streak.excess >= 0)
        .toList();
  }

  private static <K> Cache<K, Streak> newCache() {
    return Caffeine.newBuilder().maximumSize(MAX_CLIENTS).expireAfterWrite(FORGET_AFTER).build();
  }

  /** A run of failures. Only the throttle's synchronized methods change it. */
  private static final class Streak {
    /** The failures beyond the free ones; negative while some are left. */
    private volatile int excess;

    private Instant lastTurn = Instant.EPOCH;

    Streak(int freeFailures) {
      excess = -freeFailures;
    }

    Streak failed(Instant now) {
      excess = Math.min(excess + 1, MAX_DOUBLINGS);
      lastTurn = now.isAfter(lastTurn) ? now : lastTurn;
      return this;
    }

    Instant nextTurn() {
      return lastTurn.plus(FIRST_DELAY.multipliedBy(1L << excess));
    }
  }
}

package dev.quern.server.auth;

import static java.lang.System.Logger.Level.INFO;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.bi.auth.ScramVerifier;
import dev.quern.server.engine.DaemonThreads;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Checks passwords on two threads of its own, so that a flood of guesses cannot starve queries. */
public final class PasswordVerifier implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(PasswordVerifier.class.getName());

  private final ScheduledExecutorService hashers =
      Executors.newScheduledThreadPool(2, DaemonThreads.named("quern-sign-in"));

  /** Holds a keyed digest of each user's last correct password, which spares the slow hash. */
  private final Cache<Credential, byte[]> remembered =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).build();

  private final String digestKey = UUID.randomUUID().toString();
  private final LiveUsers users;
  private final SignInThrottle throttle;

  public PasswordVerifier(LiveUsers users, Clock clock) {
    this.users = users;
    this.throttle = new SignInThrottle(clock);
  }

  /** A SCRAM exchange for one client. Success and failure are throttled alike. */
  public record Challenge(ScramVerifier verifier, Supplier<Credential> proved, Runnable failed) {}

  /**
   * Checks a password without blocking. The result is empty for a wrong name or password, and is
   * complete at once for a remembered one.
   */
  public CompletableFuture<Optional<Credential>> check(
      String address, String name, String password) {
    var client = new SignInThrottle.Client(address, name);
    Optional<Credential> known = fromCache(users.current(), name, password);
    if (known.isPresent() && throttle.isClear(client)) {
      return CompletableFuture.completedFuture(recordOutcome(client, known));
    }
    var result = new CompletableFuture<Optional<Credential>>();
    Runnable attempt = () -> result.complete(recordOutcome(client, verify(name, password)));
    // The hashing threads reserve the turn, so that each attempt of a burst sees the failures
    // before it.
    schedule(
        Duration.ZERO,
        result,
        () -> {
          Duration wait = throttle.takeTurn(client);
          if (wait.isZero()) {
            attempt.run();
          } else {
            schedule(wait, result, attempt);
          }
        });
    return result;
  }

  public Challenge challenge(String address, String name) {
    var client = new SignInThrottle.Client(address, name);
    UserSnapshot now = users.current();
    return new Challenge(
        now.verifier(name),
        () -> recordAfterDelay(client, now.credential(name)).orElseThrow(),
        () -> recordAfterDelay(client, Optional.empty()));
  }

  private Optional<Credential> recordAfterDelay(
      SignInThrottle.Client client, Optional<Credential> outcome) {
    Duration wait;
    synchronized (throttle) {
      wait = throttle.takeTurn(client);
      if (outcome.isEmpty()) {
        recordOutcome(client, outcome);
      }
    }
    var turn = new CompletableFuture<Boolean>();
    turn.completeOnTimeout(true, wait.toNanos(), TimeUnit.NANOSECONDS).join();
    return outcome.isEmpty() ? outcome : recordOutcome(client, outcome);
  }

  private Optional<Credential> fromCache(UserSnapshot now, String name, String password) {
    byte[] digest = UserSnapshot.digest(digestKey, password);
    return now.credential(name)
        .filter(user -> MessageDigest.isEqual(remembered.getIfPresent(user), digest));
  }

  private Optional<Credential> verify(String name, String password) {
    UserSnapshot now = users.current();
    Optional<Credential> user = fromCache(now, name, password);
    if (user.isEmpty() && !password.isEmpty() && now.verifier(name).matches(password)) {
      user = now.credential(name);
      user.ifPresent(known -> remembered.put(known, UserSnapshot.digest(digestKey, password)));
    }
    return user;
  }

  private Optional<Credential> recordOutcome(
      SignInThrottle.Client client, Optional<Credential> outcome) {
    if (outcome.isPresent()) {
      throttle.succeeded(client);
    } else {
      throttle.failed(client);
      // An unknown name may be a password typed into the wrong field.
      String who =
          users.current().find(client.name()).isPresent() ? client.name() : "an unknown user";
      LOG.log(INFO, "A sign-in as " + who + " from " + client.address() + " failed");
    }
    return outcome;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a failure goes to the result
  private void schedule(Duration wait, CompletableFuture<?> result, Runnable step) {
    hashers.schedule(
        () -> {
          try {
            step.run();
          } catch (RuntimeException failure) {
            result.completeExceptionally(failure);
          }
        },
        wait.toNanos(),
        TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    hashers.shutdown();
  }
}

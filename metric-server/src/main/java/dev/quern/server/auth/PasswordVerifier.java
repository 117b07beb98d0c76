package dev.quern.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.bi.auth.ScramVerifier;
import dev.quern.server.engine.Daemons;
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

/** Checks passwords on two threads of its own, so that a flood of guesses leaves queries theirs. */
public final class PasswordVerifier implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(PasswordVerifier.class.getName());

  private final ScheduledExecutorService hashers =
      Executors.newScheduledThreadPool(2, Daemons.named("quern-sign-in"));

  /** For each user, a keyed digest of the password that was last found right. */
  private final Cache<Credential, byte[]> remembered =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).build();

  private final String digestKey = UUID.randomUUID().toString();
  private final LiveUsers users;
  private final Throttle throttle;

  public PasswordVerifier(LiveUsers users, Clock clock) {
    this.users = users;
    this.throttle = new Throttle(clock);
  }

  /** A SCRAM exchange for one client. Both outcomes wait for the client's turn. */
  public record Challenge(ScramVerifier verifier, Supplier<Credential> proved, Runnable failed) {}

  /** Empty for a wrong name or password. Never blocks, and is done at once for a remembered one. */
  public CompletableFuture<Optional<Credential>> check(
      String address, String name, String password) {
    var client = new Throttle.Client(address, name);
    Optional<Credential> known = recall(users.current(), name, password);
    if (known.isPresent() && throttle.isClear(client)) {
      return CompletableFuture.completedFuture(settle(client, known));
    }
    var result = new CompletableFuture<Optional<Credential>>();
    Runnable attempt = () -> result.complete(settle(client, verify(name, password)));
    // The turn is taken on the hashers, so that a burst counts the failures ahead of it.
    after(
        Duration.ZERO,
        result,
        () -> {
          Duration wait = throttle.takeTurn(client);
          if (wait.isZero()) {
            attempt.run();
          } else {
            after(wait, result, attempt);
          }
        });
    return result;
  }

  public Challenge challenge(String address, String name) {
    var client = new Throttle.Client(address, name);
    Users now = users.current();
    return new Challenge(
        now.verifier(name),
        () -> settleInTurn(client, now.credential(name)).orElseThrow(),
        () -> settleInTurn(client, Optional.empty()));
  }

  private Optional<Credential> settleInTurn(Throttle.Client client, Optional<Credential> outcome) {
    Duration wait;
    synchronized (throttle) {
      wait = throttle.takeTurn(client);
      if (outcome.isEmpty()) {
        settle(client, outcome);
      }
    }
    var turn = new CompletableFuture<Boolean>();
    turn.completeOnTimeout(true, wait.toNanos(), TimeUnit.NANOSECONDS).join();
    return outcome.isEmpty() ? outcome : settle(client, outcome);
  }

  private Optional<Credential> recall(Users now, String name, String password) {
    byte[] digest = Users.digest(digestKey, password);
    return now.credential(name)
        .filter(user -> MessageDigest.isEqual(remembered.getIfPresent(user), digest));
  }

  private Optional<Credential> verify(String name, String password) {
    Users now = users.current();
    Optional<Credential> user = recall(now, name, password);
    if (user.isEmpty() && !password.isEmpty() && now.verifier(name).matches(password)) {
      user = now.credential(name);
      user.ifPresent(known -> remembered.put(known, Users.digest(digestKey, password)));
    }
    return user;
  }

  private Optional<Credential> settle(Throttle.Client client, Optional<Credential> outcome) {
    if (outcome.isPresent()) {
      throttle.succeeded(client);
    } else {
      throttle.failed(client);
      // An unknown name may be a password typed into the wrong field.
      String who =
          users.current().find(client.name()).isPresent() ? client.name() : "an unknown user";
      LOG.log(
          System.Logger.Level.INFO,
          "A sign-in as " + who + " from " + client.address() + " failed");
    }
    return outcome;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a failure goes to the result
  private void after(Duration wait, CompletableFuture<?> result, Runnable step) {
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

package dev.quern.bi.session;

import static java.util.Objects.requireNonNull;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.Encodings;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A connection's settings at one moment. It is immutable, so a rollback is an assignment. */
final class SessionSettings {
  private static final int MOST_SETTINGS = 1_000;
  private static final int LONGEST_VALUE = 10_000;
  private static final String NO_ROLE = "none";

  private final Account signedIn;

  /** The connection acts for this account while it has no role. */
  private final Account sessionUser;

  private final SortedMap<String, String> values;
  private final Caller caller;
  private final Duration timeout;
  private final Charset charset;

  private SessionSettings(
      Account signedIn,
      Account sessionUser,
      Account acting,
      int processId,
      SortedMap<String, String> values,
      Map<String, String> custom) {
    this.signedIn = signedIn;
    this.sessionUser = sessionUser;
    this.values = values;
    ZoneId zone = TimeZones.parse(get(KnownSettings.TIME_ZONE)).orElseThrow();
    this.caller =
        new Caller(
            acting,
            sessionUser.name(),
            processId,
            zone,
            Collections.unmodifiableSortedMap(values),
            Map.copyOf(custom));
    this.timeout = KnownSettings.timeout(get(KnownSettings.TIMEOUT)).orElseThrow();
    this.charset = Encodings.named(get(KnownSettings.ENCODING));
  }

  static SessionSettings of(Account account, int processId, SharedResources server) {
    SortedMap<String, String> values =
        KnownSettings.initial(account.name(), server.backend().defaultZone());
    values.put("max_connections", String.valueOf(server.maxConnections()));

    return new SessionSettings(account, account, account, processId, values, Map.of());
  }

  Caller caller() {
    return caller;
  }

  /** Returns the statement timeout, which is zero if there is none. */
  Duration timeout() {
    return timeout;
  }

  Charset charset() {
    return charset;
  }

  /** Returns a setting, with its name spelt as it was first given. */
  Map.Entry<String, String> entry(String name) {
    if (!values.containsKey(name)) {
      throw KnownSettings.unknown(name);
    }
    String spelling = values.tailMap(name).firstKey();
    return Map.entry(spelling, requireNonNull(values.get(spelling)));
  }

  String get(String name) {
    return entry(name).getValue();
  }

  SessionSettings with(String name, String value) {
    if (values.size() >= MOST_SETTINGS || name.length() + value.length() > LONGEST_VALUE) {
      throw new PgException(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "too many settings, or too long a value");
    }
    SortedMap<String, String> next = new TreeMap<>(values);
    next.put(name, KnownSettings.accept(name, value));
    Account user = sessionUser;
    Account acting = caller.account();
    if (name.equalsIgnoreCase(KnownSettings.SESSION_USER)) {
      user = account(value);
      acting = user;
      next.put(KnownSettings.ROLE, NO_ROLE);
    } else if (name.equalsIgnoreCase(KnownSettings.ROLE)) {
      acting = value.equals(NO_ROLE) ? sessionUser : account(value);
    }
    Map<String, String> custom = new HashMap<>(caller.custom());
    if (KnownSettings.isCustom(name)) {
      custom.put(name.toLowerCase(Locale.ROOT), value);
    }
    return new SessionSettings(signedIn, user, acting, caller.processId(), next, custom);
  }

  private Account account(String name) {
    return name.equals(signedIn.name()) ? signedIn : signedIn.actingFor(name);
  }

  /**
   * Resets one setting to its value in {@code initial}. Resetting the session's user resets the
   * role too.
   */
  SessionSettings reset(String name, SessionSettings initial) {
    SessionSettings next = with(name, initial.values.getOrDefault(name, ""));
    if (KnownSettings.isCustom(name) && !initial.values.containsKey(name)) {
      // It shows as empty text, as in PostgreSQL, but a parameter must get its default back.
      Map<String, String> custom = new HashMap<>(caller.custom());
      custom.remove(name.toLowerCase(Locale.ROOT));
      return new SessionSettings(
          signedIn, sessionUser, caller.account(), caller.processId(), next.values, custom);
    }
    return name.equalsIgnoreCase(KnownSettings.SESSION_USER)
        ? next.reset(KnownSettings.ROLE, initial)
        : next;
  }

  /** Carries out RESET ALL, which gives the settings of {@code initial}, for the same viewer. */
  SessionSettings resetAll(SessionSettings initial) {
    SortedMap<String, String> next = new TreeMap<>(initial.values);
    KnownSettings.NOT_RESET.forEach(name -> next.put(name, get(name)));
    return new SessionSettings(
        signedIn, sessionUser, caller.account(), caller.processId(), next, initial.caller.custom());
  }
}

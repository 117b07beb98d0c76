package dev.quern.warehouse.remote;

import com.google.common.collect.Maps;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.warehouse.config.ConnectionConfig.Login;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates the errors of one login into messages without SQL or secrets. */
final class RemoteErrors {
  private static final Pattern SECRET_KEY = Pattern.compile("(?i)password|token|secret|credential");
  private static final Pattern URL_SETTING = Pattern.compile("[?&;]([^=&;]+)=([^&;]+)");
  private static final int MAX_LENGTH = 500;

  private final DriverAdapter adapter;
  private final String user;
  private final List<String> secrets;

  RemoteErrors(DriverAdapter adapter, String url, Login login) {
    this.adapter = adapter;
    this.user = login.user() == null ? "Quern's user" : "user " + login.user();
    this.secrets = secrets(url, login);
  }

  static QuernException cancelled() {
    return new QuernException(ErrorCode.CANCELLED, "the statement was cancelled");
  }

  boolean isDisconnection(SQLException cause) {
    return adapter.diagnose(cause).kind() == Diagnosis.Kind.DISCONNECTED;
  }

  /** {@code privilege} names what the statement needs, in case it was denied. */
  QuernException of(SQLException cause, String privilege) {
    Diagnosis fault = adapter.diagnose(cause);
    String engine = adapter.name();
    String lead =
        switch (fault.kind()) {
          case DISCONNECTED -> engine + " cannot be reached: ";
          case UNAVAILABLE -> engine + " is unavailable: ";
          case LOGIN_REFUSED -> engine + " refused the login of " + user + ": ";
          case DENIED -> user + " needs " + privilege + " on " + engine + ": ";
          case READ_ONLY ->
              engine + " is read-only here, as on a standby, so nothing can be stored: ";
          case TIMEOUT, CANCELLED, LIMIT_EXCEEDED -> engine + " stopped the statement: ";
          case DEPENDED_ON -> "drop what is built on it in " + engine + " first: ";
          case OTHER -> engine + " failed: ";
          case MISSING_TABLE, UNREADABLE_SOURCE, SOURCE_CHANGED, INVALID_DATA -> "";
        };
    return coded(fault.kind().code, lead + summary(fault.detail()), cause);
  }

  /**
   * Reports any failure to connect as an unavailable warehouse, since nothing works until it is
   * fixed.
   */
  QuernException ofConnecting(SQLException cause) {
    QuernException failure = of(cause, "the right to connect");
    String reason =
        "cannot connect to " + adapter.name() + ": " + summary(adapter.diagnose(cause).detail());
    return failure.code() == ErrorCode.WAREHOUSE_UNAVAILABLE
        ? failure
        : coded(ErrorCode.WAREHOUSE_UNAVAILABLE, reason, cause);
  }

  /** Causes end up in logs, so one that quotes a secret is left out. */
  private QuernException coded(ErrorCode code, String message, Throwable cause) {
    if (code == ErrorCode.SOURCE_CHANGED) {
      return quotesSecret(cause)
          ? new SourceChangedException(message)
          : new SourceChangedException(message, cause);
    }
    return quotesSecret(cause)
        ? new QuernException(code, message)
        : new QuernException(code, message, cause);
  }

  private boolean quotesSecret(@Nullable Throwable cause) {
    return cause != null
        && (secrets.stream().anyMatch(String.valueOf(cause.getMessage())::contains)
            || quotesSecret(cause.getCause()));
  }

  private String summary(String detail) {
    String line = detail.strip().lines().findFirst().orElse("no reason given");
    for (String secret : secrets) {
      line = line.replace(secret, "***");
    }
    return line.length() <= MAX_LENGTH ? line : line.substring(0, MAX_LENGTH) + "...";
  }

  private static List<String> secrets(String url, Login login) {
    List<String> found = new ArrayList<>(List.of(url));
    if (login.password() != null) {
      found.add(login.password());
    }
    found.addAll(Maps.filterKeys(login.properties(), SECRET_KEY.asPredicate()::test).values());
    for (Matcher setting = URL_SETTING.matcher(url); setting.find(); ) {
      if (SECRET_KEY.matcher(setting.group(1)).find()) {
        found.add(setting.group(2));
      }
    }
    return found.stream()
        .filter(secret -> !secret.isEmpty())
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }
}

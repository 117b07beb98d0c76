package dev.quern.bi.session;

import static java.util.Objects.requireNonNull;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.Encodings;
import dev.quern.bi.type.TextInput;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings that exist, and the values that each takes. Most are remembered and change nothing.
 */
public final class KnownSettings {
  static final String ROLE = "role";
  static final String SESSION_USER = "session_authorization";
  static final String TIME_ZONE = "TimeZone";
  static final String ENCODING = "client_encoding";
  static final String TIMEOUT = "statement_timeout";

  /** The protocol reports every change of these settings to the client. */
  static final List<String> REPORTED =
      List.of(
          "application_name",
          ENCODING,
          "DateStyle",
          "default_transaction_read_only",
          "in_hot_standby",
          "integer_datetimes",
          "IntervalStyle",
          "is_superuser",
          "server_encoding",
          "server_version",
          SESSION_USER,
          "standard_conforming_strings",
          TIME_ZONE);

  /** RESET ALL leaves these settings alone, as in PostgreSQL. */
  static final List<String> NOT_RESET =
      List.of(
          ROLE,
          SESSION_USER,
          "transaction_deferrable",
          "transaction_isolation",
          "transaction_read_only");

  private static final SortedMap<String, String> FIXED =
      table(
          """
          block_size=8192 | in_hot_standby=off | integer_datetimes=on | is_superuser=off
          lc_collate=C | lc_ctype=C | max_connections= | max_function_args=100
          max_identifier_length=63 | max_index_keys=32 | server_encoding=UTF8 | server_version=15.0
          server_version_num=150000 | ssl=off | password_encryption=scram-sha-256
          """);

  private static final SortedMap<String, String> CHANGEABLE =
      table(
          """
          application_name= | array_nulls=on | backslash_quote=safe_encoding | bytea_output=hex
          check_function_bodies=on | client_encoding=UTF8 | client_min_messages=notice
          DateStyle=ISO, MDY | default_tablespace= | default_transaction_deferrable=off
          default_transaction_isolation=read committed | default_transaction_read_only=off
          escape_string_warning=on | extra_float_digits=1 | geqo=on | idle_session_timeout=0
          idle_in_transaction_session_timeout=0 | IntervalStyle=postgres | jit=off | lc_messages=C
          lc_monetary=C | lc_numeric=C | lc_time=C | lock_timeout=0 | log_statement=none
          log_min_duration_statement=-1 | max_parallel_workers_per_gather=2 | plan_cache_mode=auto
          quern.cache=on | quern.materializations=on | quote_all_identifiers=off | random_page_cost=4
          role=none | row_security=on | search_path="$user", public | ssl_renegotiation_limit=0
          standard_conforming_strings=on | statement_timeout=0 | synchronize_seqscans=on
          synchronous_commit=on | tcp_keepalives_count=0 | tcp_keepalives_idle=0
          tcp_keepalives_interval=0 | temp_buffers=8MB | TimeZone=UTC | transaction_deferrable=off
          transaction_isolation=read committed | transaction_read_only=off | transaction_timeout=0
          work_mem=4MB | xmloption=content | default_table_access_method=heap | session_authorization=
          """);

  private static final Pattern TIME = Pattern.compile("(\\d{1,9})\\s*(ms|s|min|h|d)?");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private KnownSettings() {}

  /** Returns the default settings, in a map that ignores the case of names. */
  public static SortedMap<String, String> defaults() {
    SortedMap<String, String> all = new TreeMap<>(CHANGEABLE);
    all.putAll(FIXED);
    return all;
  }

  /** Returns the settings with which a user starts in a time zone. */
  public static SortedMap<String, String> initial(String user, ZoneId zone) {
    SortedMap<String, String> all = defaults();
    all.put(TIME_ZONE, TimeZones.name(zone));
    all.put(SESSION_USER, user);
    return all;
  }

  /**
   * A dotted name is an application's or a view's own, except under {@code quern}, where it is a
   * typo.
   */
  static boolean isCustom(String name) {
    return name.contains(".") && !name.toLowerCase(Locale.ROOT).startsWith("quern.");
  }

  static boolean exists(String name) {
    return CHANGEABLE.containsKey(name)
        || FIXED.containsKey(name)
        || name.toLowerCase(Locale.ROOT).startsWith("enable_")
        || isCustom(name);
  }

  public static PgException unknown(String name) {
    return new PgException(
        SqlState.UNDEFINED_OBJECT, "unrecognized configuration parameter \"" + name + "\"");
  }

  static void requireChangeable(String name) {
    if (!exists(name)) {
      throw unknown(name);
    }
    if (FIXED.containsKey(name)) {
      throw new PgException(
          SqlState.CANT_CHANGE_RUNTIME_PARAM, "parameter \"" + name + "\" cannot be changed");
    }
  }

  /** Returns a value as SHOW would give it, or refuses one that Quern would not honour. */
  static String accept(String name, String value) {
    requireChangeable(name);
    Optional<String> accepted =
        switch (name.toLowerCase(Locale.ROOT)) {
          case "timezone" -> TimeZones.parse(value).map(TimeZones::name);
          case ENCODING -> Encodings.canonicalName(value);
          case TIMEOUT -> timeout(value).map(any -> value);
          case Caller.CACHE, Caller.MATERIALIZATIONS ->
              TextInput.readBoolean(value).map(on -> on ? "on" : "off");
          case "standard_conforming_strings" ->
              TextInput.readBoolean(value).filter(on -> on).map(on -> "on");
          case "datestyle" -> dateStyle(value.toUpperCase(Locale.ROOT));
          default -> Optional.of(value);
        };
    return accepted.orElseThrow(
        () ->
            new PgException(
                SqlState.INVALID_PARAMETER_VALUE,
                "invalid or unsupported value for parameter \"" + name + "\": \"" + value + "\""));
  }

  private static Optional<String> dateStyle(String style) {
    String order = style.contains("DMY") ? "DMY" : style.contains("YMD") ? "YMD" : "MDY";
    boolean isKnown = style.matches("((ISO|MDY|DMY|YMD|US|EURO|EUROPEAN)[, ]*){1,2}");
    return isKnown ? Optional.of("ISO, " + order) : Optional.empty();
  }

  static Optional<Duration> timeout(String text) {
    Matcher time = TIME.matcher(text.strip());
    if (!time.matches()) {
      return Optional.empty();
    }
    long unit = time.group(2) == null ? 1 : requireNonNull(MILLIS.get(time.group(2)));
    return Optional.of(Duration.ofMillis(Long.parseLong(time.group(1)) * unit));
  }

  private static SortedMap<String, String> table(String text) {
    SortedMap<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Pattern.compile("([\\w.]+)=([^|\\n]*)")
        .matcher(text)
        .results()
        .forEach(each -> values.put(each.group(1), each.group(2).strip()));
    return values;
  }
}

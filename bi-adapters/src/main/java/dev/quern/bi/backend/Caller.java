package dev.quern.bi.backend;

import java.time.ZoneId;
import java.util.Map;

/**
 * The state of a connection when a statement runs.
 *
 * @param account the one that signed in, or the viewer that it has named
 * @param sessionUser the name that it signed in with, unless SET SESSION AUTHORIZATION gave another
 * @param settings all that SHOW would give, by name in any case
 * @param custom those of an application or a view that have been given a value, and not reset since
 */
public record Caller(
    Account account,
    String sessionUser,
    int processId,
    ZoneId zone,
    Map<String, String> settings,
    Map<String, String> custom) {
  public static final String DATABASE = "quern";
  public static final String CACHE = "quern.cache";
  public static final String MATERIALIZATIONS = "quern.materializations";

  public boolean isOn(String setting) {
    return "on".equals(settings.get(setting));
  }
}

package dev.quern.materializer;

import dev.quern.history.auditlog.AuditConfig;
import dev.quern.materializer.advisor.AdvisorConfig;
import dev.quern.model.yaml.InvalidValue;
import dev.quern.model.yaml.Scalars;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.state.StateConfig;
import org.jspecify.annotations.Nullable;

/**
 * The settings of refresh, the advisor, the audit log, the local tier and the state database.
 *
 * @param localTierBytes the memory for copies of hot materializations; zero for none
 * @param state null if it is kept in the project's folder
 */
public record MaterializerConfig(
    int maxConcurrentRefreshes,
    AdvisorConfig advisor,
    AuditConfig audit,
    long localTierBytes,
    @Nullable StateConfig state) {
  public static final MaterializerConfig DEFAULT =
      new MaterializerConfig(2, AdvisorConfig.DEFAULT, AuditConfig.DEFAULT, 256_000_000, null);

  private static final long MOST_LOCAL_TIER_BYTES = 1_000_000_000_000L;

  /** Reads its keys from the top level of {@code quern.yaml}. */
  public static MaterializerConfig read(YamlMapping settings) {
    return new MaterializerConfig(
        settings
            .get("max_concurrent_refreshes", Scalars::count)
            .orElse(DEFAULT.maxConcurrentRefreshes),
        settings
            .block("advisor", AdvisorConfig.KEYS)
            .map(AdvisorConfig::read)
            .orElse(DEFAULT.advisor),
        settings.block("audit", AuditConfig.KEYS).map(AuditConfig::read).orElse(DEFAULT.audit),
        settings.get("local_tier", MaterializerConfig::localTier).orElse(DEFAULT.localTierBytes),
        settings.block("state", StateConfig.KEYS).flatMap(StateConfig::read).orElse(null));
  }

  private static long localTier(String text) {
    if (text.matches("(?i)off|false|no")) {
      return 0;
    }
    return Scalars.bytes(text)
        .filter(bytes -> bytes <= MOST_LOCAL_TIER_BYTES)
        .orElseThrow(
            () -> new InvalidValue("expected off, or a size such as 256MB of at most 1000GB"));
  }
}

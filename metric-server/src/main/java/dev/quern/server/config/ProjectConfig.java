package dev.quern.server.config;

import dev.quern.materializer.MaterializerConfig;
import dev.quern.model.view.ViewDefaults;
import dev.quern.warehouse.WarehouseConfig;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A project's settings, with defaults filled in. */
public record ProjectConfig(
    WarehouseConfig warehouse,
    ViewDefaults views,
    MaterializerConfig materializer,
    Duration queryTimeout,
    Limits limits,
    @Nullable Tls tls,
    @Nullable AuthConfig auth) {
  /** PEM files, by paths that are absolute or relative to the project folder. */
  public record Tls(String certificate, String key) {}

  public static final ProjectConfig DEFAULT =
      new ProjectConfig(
          WarehouseConfig.embedded(),
          ViewDefaults.DEFAULT,
          MaterializerConfig.DEFAULT,
          Duration.ofMinutes(5),
          Limits.of(WarehouseConfig.embedded()),
          null,
          null);

  /** Returns the part that only a restart applies, which is all but the users. */
  public ProjectConfig fixedAtStart() {
    return new ProjectConfig(
        warehouse,
        views,
        materializer,
        queryTimeout,
        limits,
        tls,
        auth == null ? null : auth.withoutUsers());
  }

  /** Returns these settings with another time zone. */
  public ProjectConfig in(ZoneId zone) {
    return new ProjectConfig(
        warehouse, views.in(zone), materializer, queryTimeout, limits, tls, auth);
  }

  public ZoneId timezone() {
    return views.timezone();
  }

  public Optional<AuthConfig.Oidc> oidc() {
    return Optional.ofNullable(auth).map(AuthConfig::oidc);
  }
}

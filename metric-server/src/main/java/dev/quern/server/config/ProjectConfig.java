package dev.quern.server.config;

import dev.quern.materializer.MaterializerConfig;
import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.ViewDefaults;
import dev.quern.warehouse.WarehouseConfig;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A project's settings, with defaults filled in.
 *
 * @param models by each model's name, as it is written in the settings
 */
public record ProjectConfig(
    WarehouseConfig warehouse,
    ViewDefaults views,
    Map<Snippet, ModelSettings> models,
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
          Map.of(),
          MaterializerConfig.DEFAULT,
          Duration.ofMinutes(5),
          Limits.of(WarehouseConfig.embedded()),
          null,
          null);

  /** Returns the part that only a restart applies, which is all but the users and the models. */
  public ProjectConfig fixedAtStart() {
    return new ProjectConfig(
        warehouse,
        views,
        Map.of(),
        materializer,
        queryTimeout,
        limits,
        tls,
        auth == null ? null : auth.withoutUsers());
  }

  /** Returns these settings with another time zone. */
  public ProjectConfig in(ZoneId zone) {
    return new ProjectConfig(
        warehouse, views.in(zone), models, materializer, queryTimeout, limits, tls, auth);
  }

  public ProjectConfig withModels(Map<Snippet, ModelSettings> others) {
    return new ProjectConfig(
        warehouse, views, others, materializer, queryTimeout, limits, tls, auth);
  }

  ModelSettings model(String name) {
    return models.entrySet().stream()
        .filter(model -> model.getKey().text().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(ModelSettings.NONE);
  }

  public ZoneId timezone() {
    return views.timezone();
  }

  public Optional<AuthConfig.Oidc> oidc() {
    return Optional.ofNullable(auth).map(AuthConfig::oidc);
  }
}

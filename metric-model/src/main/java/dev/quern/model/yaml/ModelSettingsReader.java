package dev.quern.model.yaml;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.Snippet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Reads the {@code models} block of a project's settings. */
public final class ModelSettingsReader {
  private static final AllowedKeys MODEL =
      AllowedKeys.of(
          "a model's settings",
          "access",
          "materialization",
          "max_staleness",
          "refresh",
          "timezone");

  private ModelSettingsReader() {}

  /** Returns the settings by the models' names, as they are written there. */
  public static Map<Snippet, ModelSettings> read(YamlMapping settings, FileFaults faults) {
    Map<Snippet, ModelSettings> models = new LinkedHashMap<>();
    UniqueNames names = new UniqueNames();
    Optional<YamlValue> block = settings.get("models");
    for (var entry : block.map(YamlValue::entries).orElse(Map.of()).entrySet()) {
      var lines = ((YamlNode.Mapping) block.orElseThrow().tree()).entries();
      int line = requireNonNull(lines.get(entry.getKey())).line();
      Snippet name = new Snippet(entry.getKey(), faults.at(line));
      if (names.claim(name, faults)) {
        read(entry.getValue()).ifPresent(model -> models.put(name, model));
      }
    }
    return models;
  }

  /** Writes a file that has just these settings. */
  public static String write(Map<Snippet, ModelSettings> models) {
    return models.entrySet().stream()
        .map(
            each ->
                "  "
                    + YamlQuoting.quoted(each.getKey().text())
                    + ": "
                    + each.getValue().text()
                    + "\n")
        .collect(joining("", "models:\n", ""));
  }

  private static Optional<ModelSettings> read(YamlValue value) {
    return value
        .block(MODEL)
        .map(
            model ->
                new ModelSettings(
                    MaterializationReader.policyOf(model),
                    ViewReader.overridesOf(model),
                    AccessReader.of(model),
                    value.oneLine()));
  }
}

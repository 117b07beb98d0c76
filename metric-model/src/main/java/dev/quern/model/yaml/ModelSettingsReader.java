package dev.quern.model.yaml;

import static java.util.Objects.requireNonNull;

import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.Snippet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Reads the {@code models} block of a project's settings. */
public final class ModelSettingsReader {
  private static final AllowedKeys FILE = AllowedKeys.of("the settings", "models");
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

  /** Reads what {@link #write} has written. */
  public static Map<Snippet, ModelSettings> read(String file, FileFaults faults) {
    return YamlParser.settings(file, FILE, UnaryOperator.identity(), faults)
        .map(settings -> read(settings, faults))
        .orElse(Map.of());
  }

  /** Writes a file that has just these settings, each model's on the line where they started. */
  public static String write(Map<Snippet, ModelSettings> models) {
    StringBuilder file = new StringBuilder("{models: {");
    int line = 1;
    for (var model : models.entrySet()) {
      for (; line < model.getKey().location().line(); line++) {
        file.append('\n');
      }
      file.append(
          " " + YamlQuoting.quoted(model.getKey().text()) + ": " + model.getValue().text() + ",");
    }
    return file + "}}";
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

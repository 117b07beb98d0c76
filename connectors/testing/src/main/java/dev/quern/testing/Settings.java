package dev.quern.testing;

import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.FileFaults;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.model.yaml.YamlParser;
import java.util.function.UnaryOperator;

/** Parses the text of a {@code quern.yaml}, for tests below the server that read some of it. */
public final class Settings {
  private Settings() {}

  public static YamlMapping parse(String yaml) {
    var faults = new FileFaults("quern.yaml");
    return YamlParser.settings(
            yaml.isBlank() ? "{}" : yaml,
            AllowedKeys.of("the settings", "warehouse"),
            UnaryOperator.identity(),
            faults)
        .orElseThrow(() -> new IllegalArgumentException(faults.all().toString()));
  }
}

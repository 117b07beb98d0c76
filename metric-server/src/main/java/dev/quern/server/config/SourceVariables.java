package dev.quern.server.config;

import com.google.common.collect.Maps;
import dev.quern.model.view.ModelSettings;
import dev.quern.model.yaml.FileFaults;
import dev.quern.model.yaml.OssieReader;
import dev.quern.model.yaml.ViewReader;
import dev.quern.model.yaml.YamlLimits;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Finds the environment variables that views read in their {@code source} keys. */
public final class SourceVariables {
  private SourceVariables() {}

  /**
   * Returns the part of the environment that the texts of some views read. The rest may hold
   * secrets.
   */
  public static Map<String, String> readBy(
      Collection<String> views, Map<String, String> environment, YamlLimits limits) {
    Set<String> names = new HashSet<>();
    UnaryOperator<String> noting =
        source -> {
          names.addAll(VariableExpander.namesIn(source));
          return source;
        };
    for (String text : views) {
      // Each reader finds no source in the other's format.
      ViewReader.read("", text, limits, noting, new FileFaults(""));
      OssieReader.read("", text, ModelSettings.NONE, limits, noting, new FileFaults(""));
    }
    return Map.copyOf(Maps.filterKeys(environment, names::contains));
  }
}

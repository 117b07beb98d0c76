package dev.quern.model.yaml;

/**
 * The largest YAML file that is read.
 *
 * @param values the number of values, with aliases expanded
 */
public record YamlLimits(int bytes, int values) {
  public static final YamlLimits DEFAULT = new YamlLimits(4 << 20, 200_000);
}

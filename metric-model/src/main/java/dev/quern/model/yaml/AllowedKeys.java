package dev.quern.model.yaml;

import java.util.List;
import java.util.stream.Stream;

/**
 * The keys of one kind of mapping.
 *
 * @param subject what messages call the mapping, such as "a join"
 * @param unsupported keys of the format that Quern refuses by name, since ignoring one could change
 *     a result or expose data
 */
public record AllowedKeys(String subject, List<String> known, List<String> unsupported) {
  public static AllowedKeys of(String subject, String... known) {
    return new AllowedKeys(subject, List.of(known), List.of());
  }

  AllowedKeys refusing(String... keys) {
    return new AllowedKeys(subject, known, List.of(keys));
  }

  List<String> all() {
    return Stream.concat(known.stream(), unsupported.stream()).toList();
  }
}

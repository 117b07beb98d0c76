package dev.quern.model.yaml;

import java.util.List;

/**
 * The keys of one kind of mapping.
 *
 * @param subject what messages call the mapping, such as "a join"
 */
public record AllowedKeys(String subject, List<String> known) {
  public static AllowedKeys of(String subject, String... known) {
    return new AllowedKeys(subject, List.of(known));
  }
}

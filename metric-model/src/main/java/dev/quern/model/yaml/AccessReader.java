package dev.quern.model.yaml;

import dev.quern.model.view.AccessDefinition;
import java.util.List;
import java.util.Optional;

/** Reads policies. A key with nothing in it is a fault, since it would silently open everything. */
final class AccessReader {
  private static final AllowedKeys ACCESS = AllowedKeys.of("'access'", "roles", "row_filter");

  private AccessReader() {}

  static AccessDefinition of(YamlMapping view) {
    return view.given("access")
        .flatMap(value -> value.block(ACCESS))
        .map(AccessReader::access)
        .orElse(AccessDefinition.OPEN);
  }

  static List<String> roles(YamlMapping owner) {
    return filled(owner, "roles").map(YamlValue::texts).orElse(List.of());
  }

  private static AccessDefinition access(YamlMapping access) {
    if (!access.mentions("roles") && !access.mentions("row_filter")) {
      access.requireAny("'roles' or 'row_filter'");
    }
    return new AccessDefinition(
        roles(access), filled(access, "row_filter").flatMap(YamlValue::sql).orElse(null));
  }

  private static Optional<YamlValue> filled(YamlMapping block, String key) {
    if (block.given(key).isPresent() && !block.hasContent(key)) {
      block.faultAt(key, "'" + key + "' is empty; fill it in, or remove it to restrict nobody");
    }
    return block.get(key);
  }
}

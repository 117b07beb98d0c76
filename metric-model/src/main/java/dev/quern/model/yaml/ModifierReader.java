package dev.quern.model.yaml;

import dev.quern.model.view.MeasureDefinition.Modifiers;
import dev.quern.model.view.MeasureDefinition.OuterAggregate;
import dev.quern.model.view.MeasureDefinition.Partition;
import dev.quern.model.view.MeasureDefinition.Shift;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.WindowDefinition;
import dev.quern.model.view.WindowDefinition.SemiAdditive;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the keys of a measure that change how its expression is evaluated. */
final class ModifierReader {
  private static final AllowedKeys WINDOW =
      AllowedKeys.of("a window", "order", "range", "semiadditive", "offset");
  private static final AllowedKeys PARTITION =
      AllowedKeys.of("'partition'", "include", "outer_aggregate");
  private static final AllowedKeys SHIFT = AllowedKeys.of("'shift'", "dimension", "by");

  private ModifierReader() {}

  static Modifiers read(YamlMapping measure) {
    return new Modifiers(
        optional(measure, "per"),
        measure.each("window", WINDOW, ModifierReader::window),
        measure.block("partition", PARTITION).flatMap(ModifierReader::partition).orElse(null),
        measure.block("shift", SHIFT).flatMap(ModifierReader::shift).orElse(null),
        optional(measure, "spine"),
        optional(measure, "fill"));
  }

  private static Optional<WindowDefinition> window(YamlMapping window) {
    Optional<Snippet> order = required(window, "order");
    Optional<Snippet> range = required(window, "range");
    SemiAdditive semiAdditive = window.choice("semiadditive", SemiAdditive.class).orElse(null);
    Snippet offset = optional(window, "offset");
    return order.flatMap(
        by -> range.map(frame -> new WindowDefinition(by, frame, semiAdditive, offset)));
  }

  private static Optional<Partition> partition(YamlMapping partition) {
    partition.requireAny("at least one dimension in 'include'", "include");
    List<Snippet> include = partition.names("include");
    return partition
        .require("outer_aggregate")
        .flatMap(value -> value.as(text -> Scalars.choice(text, OuterAggregate.class)))
        .map(outer -> new Partition(include, outer));
  }

  private static Optional<Shift> shift(YamlMapping shift) {
    Optional<Snippet> dimension = required(shift, "dimension");
    Optional<Snippet> by = required(shift, "by");
    return dimension.flatMap(date -> by.map(distance -> new Shift(date, distance)));
  }

  private static Optional<Snippet> required(YamlMapping mapping, String key) {
    return mapping.require(key).flatMap(YamlValue::snippet);
  }

  private static @Nullable Snippet optional(YamlMapping mapping, String key) {
    return mapping.get(key).flatMap(YamlValue::snippet).orElse(null);
  }
}

package dev.quern.model.yaml;

import dev.quern.model.view.Description;
import dev.quern.model.view.DimensionDefinition;
import dev.quern.model.view.MeasureDefinition;
import dev.quern.model.view.Snippet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the dimensions and measures of one view, which share a namespace. */
final class ColumnReader {
  private static final AllowedKeys DIMENSION =
      AllowedKeys.of(
          "a dimension", "name", "expr", "comment", "display_name", "synonyms", "format", "roles");
  private static final AllowedKeys MEASURE =
      AllowedKeys.of(
          "a measure",
          "name",
          "expr",
          "comment",
          "display_name",
          "synonyms",
          "format",
          "per",
          "window",
          "partition",
          "shift",
          "spine",
          "fill",
          "roles");
  private static final Pattern WILDCARD = Pattern.compile("(?is)(?:source\\.)?\\*.*");

  private final UniqueNames names = new UniqueNames();

  List<DimensionDefinition> dimensions(YamlValue list) {
    return list.each(DIMENSION, this::dimension);
  }

  List<MeasureDefinition> measures(YamlValue list) {
    return list.each(MEASURE, this::measure);
  }

  private Optional<DimensionDefinition> dimension(YamlMapping dimension) {
    Optional<Snippet> name = optionalName(dimension);
    Snippet expr = expr(dimension);
    Description description = description(dimension);
    List<String> roles = AccessReader.roles(dimension);
    if (name.isEmpty() && dimension.mentions("name")) {
      return Optional.empty();
    }
    return Optional.of(new DimensionDefinition(name.orElse(null), expr, description, roles));
  }

  private Optional<MeasureDefinition> measure(YamlMapping measure) {
    Snippet expr = expr(measure);
    boolean isWildcard = WILDCARD.matcher(expr.text()).matches();
    Optional<Snippet> name = isWildcard ? optionalName(measure) : measure.uniqueName(names);
    Description description = description(measure);
    List<String> roles = AccessReader.roles(measure);
    MeasureDefinition.Modifiers modifiers = ModifierReader.read(measure);
    if (name.isEmpty() && !isWildcard) {
      return Optional.empty();
    }
    return Optional.of(
        new MeasureDefinition(name.orElse(null), expr, description, modifiers, roles));
  }

  private Optional<Snippet> optionalName(YamlMapping column) {
    return column.given("name").isPresent() ? column.uniqueName(names) : Optional.empty();
  }

  private static Snippet expr(YamlMapping column) {
    return column.require("expr").flatMap(YamlValue::sql).orElseGet(column::unreadable);
  }

  private static Description description(YamlMapping column) {
    return new Description(
        column.text("comment").orElse(null),
        column.text("display_name").orElse(null),
        column.texts("synonyms"),
        column.get("format").map(FormatReader::read).orElse(Map.of()));
  }
}

package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
import static java.util.stream.Collectors.joining;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.table.DataType;
import dev.quern.model.view.Description;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.ScopedMeasure;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Terms;
import dev.quern.rewriter.function.CommonTypes;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Makes what a view with several parts is built on: all their dimensions and measures, by name. */
final class CombinedBase {
  private CombinedBase() {}

  static ViewBase of(List<MetricView> parts) {
    List<Dimension> dimensions = new ArrayList<>();
    byName(parts, MetricView::dimensions).forEach(alike -> dimensions.add(conformed(alike)));
    List<Measure> measures = new ArrayList<>();
    for (Map<String, Measure> alike : byName(parts, MetricView::measures)) {
      List<Measure> meanings = new ArrayList<>();
      for (MetricView part : parts) {
        Measure own = alike.get(part.name());
        if (own != null) {
          meanings.add(
              ownedBy(part, own, alike.size() == 1 ? own.name() : part.name() + "__" + own.name()));
        }
      }
      measures.addAll(meanings);
      if (meanings.size() > 1) {
        measures.add(ambiguous(meanings, alike.values().iterator().next().name()));
      }
    }
    return ViewBase.ofParts(
        parts, Map.of(), new TableScope("the combined views", dimensions), measures);
  }

  /** Returns a part's measure as one of the combined view. */
  private static Measure ownedBy(MetricView part, Measure measure, String name) {
    var home = new ScopedMeasure.Home(part.name());
    return new Measure(
        name,
        Terms.map(measure.formula(), term -> new ScopedMeasure(home, term)),
        measure.outerAggregate(),
        measure.description(),
        measure.requiredRoles().and(part.access().requiredRoles()));
  }

  /** Returns the columns of each name, by the part that has them. */
  private static <T extends ViewColumn> Collection<Map<String, T>> byName(
      List<MetricView> parts, Function<MetricView, List<T>> columns) {
    Map<String, Map<String, T>> byName = new LinkedHashMap<>();
    for (MetricView part : parts) {
      for (T column : columns.apply(part)) {
        byName
            .computeIfAbsent(column.name().toLowerCase(Locale.ROOT), name -> new LinkedHashMap<>())
            .put(part.name(), column);
      }
    }
    return byName.values();
  }

  /** What is computed from the dimension inherits the roles that any of the parts requires. */
  private static Dimension conformed(Map<String, Dimension> alike) {
    Dimension first = alike.values().iterator().next();
    DataType type = first.type();
    RequiredRoles roles = RequiredRoles.NONE;
    for (Dimension other : alike.values()) {
      boolean mixesZones =
          other.type().is(DataType.Kind.TIMESTAMPTZ) != type.is(DataType.Kind.TIMESTAMPTZ);
      Optional<DataType> common = CommonTypes.common(type, other.type());
      if (common.isEmpty() || mixesZones) {
        throw invalidDefinition(
            "Dimension '%s' is %s; cast it to one type, or rename it in one view"
                .formatted(
                    first.name(),
                    alike.entrySet().stream()
                        .map(each -> each.getValue().type() + " in view '" + each.getKey() + "'")
                        .collect(joining(" and "))));
      }
      type = common.get();
      roles = roles.and(other.requiredRoles());
    }
    return new Dimension(
        first.name(),
        new SourceColumn(CombinedSource.PATH, first.name(), type),
        first.description(),
        roles);
  }

  private static Measure ambiguous(List<Measure> meanings, String name) {
    String reason =
        "Several of the combined views have a measure '%s'; ask for %s"
            .formatted(name, meanings.stream().map(Measure::name).collect(joining(" or ")));
    RequiredRoles roles =
        meanings.stream()
            .map(Measure::requiredRoles)
            .reduce(RequiredRoles.NONE, RequiredRoles::and);
    return new Measure(
        name,
        Operator.Refusal.plain(reason, meanings.get(0).type()),
        null,
        Description.NONE,
        roles);
  }
}

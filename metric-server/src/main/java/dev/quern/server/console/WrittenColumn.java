package dev.quern.server.console;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.quern.model.view.MeasureDefinition;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefinition;
import dev.quern.model.view.WindowDefinition;
import dev.quern.rewriter.view.MetricView;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A dimension or a measure as its file has it.
 *
 * @param modifiers a short text for each key that changes how the expression is evaluated
 */
record WrittenColumn(@Nullable String expr, Map<String, String> modifiers) {
  static final WrittenColumn UNKNOWN = new WrittenColumn(null, Map.of());

  /**
   * Returns the view's own columns, and the measures that it has from the views that it combines.
   */
  static Map<String, WrittenColumn> byName(MetricView view) {
    Map<String, WrittenColumn> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ViewDefinition definition = view.definition();
    if (definition.from().source() instanceof Source.Combine) {
      for (MetricView part : view.stars()) {
        for (MeasureDefinition measure : part.definition().measures()) {
          String name = nameOf(measure.name(), measure.expr());
          String qualified = part.name() + "__" + name;
          byName.put(view.measure(qualified).isPresent() ? qualified : name, of(measure));
        }
      }
    }
    if (definition.from().source() instanceof Source.Model source) {
      addMembers(source.model(), byName);
    }
    definition
        .dimensions()
        .forEach(
            each ->
                byName.put(
                    nameOf(each.name(), each.expr()),
                    new WrittenColumn(each.expr().text(), Map.of())));
    definition.measures().forEach(each -> byName.put(nameOf(each.name(), each.expr()), of(each)));
    return byName;
  }

  /** A bare name means the model's own metric, or else that of the one dataset that has it. */
  private static void addMembers(ModelDefinition model, Map<String, WrittenColumn> byName) {
    for (ModelDefinition.Dataset dataset : model.datasets()) {
      String prefix = dataset.name().text() + "__";
      for (ModelDefinition.Member metric : dataset.metrics()) {
        byName.merge(metric.name().text(), of(metric), (one, other) -> UNKNOWN);
        byName.put(prefix + metric.name().text(), of(metric));
      }
      dataset.fields().forEach(field -> byName.put(prefix + field.name().text(), of(field)));
    }
    model.metrics().forEach(metric -> byName.put(metric.name().text(), of(metric)));
  }

  private static WrittenColumn of(ModelDefinition.Member member) {
    return member.expression() instanceof ModelDefinition.Sql sql
        ? new WrittenColumn(sql.text().text(), Map.of())
        : UNKNOWN;
  }

  private static String nameOf(@Nullable Snippet name, Snippet expr) {
    return requireNonNullElse(name, expr).text();
  }

  private static WrittenColumn of(MeasureDefinition measure) {
    MeasureDefinition.Modifiers keys = measure.modifiers();
    Map<String, String> texts = new LinkedHashMap<>();
    Optional.ofNullable(keys.per()).ifPresent(per -> texts.put("per", per.text()));
    if (!keys.window().isEmpty()) {
      texts.put("window", keys.window().stream().map(WrittenColumn::text).collect(joining("; ")));
    }
    Optional.ofNullable(keys.partition())
        .ifPresent(partition -> texts.put("partition", text(partition)));
    Optional.ofNullable(keys.shift())
        .ifPresent(
            shift -> texts.put("shift", shift.dimension().text() + " by " + shift.by().text()));
    Optional.ofNullable(keys.spine()).ifPresent(spine -> texts.put("spine", spine.text()));
    Optional.ofNullable(keys.fill()).ifPresent(fill -> texts.put("fill", fill.text()));
    return new WrittenColumn(measure.expr().text(), texts);
  }

  private static String text(WindowDefinition window) {
    return window.range().text()
        + " along "
        + window.order().text()
        + (window.offset() == null ? "" : ", offset " + window.offset().text())
        + (window.semiAdditive() == null ? "" : ", " + word(window.semiAdditive()));
  }

  private static String text(MeasureDefinition.Partition partition) {
    return word(partition.outerAggregate())
        + " over "
        + partition.include().stream().map(Snippet::text).collect(joining(", "));
  }

  private static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}

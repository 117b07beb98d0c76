package dev.quern.server.console;

import dev.quern.model.access.Identity;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewColumn;
import dev.quern.rewriter.view.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a view's columns come from, as far as one viewer may know.
 *
 * @param withheld whether the lists are empty because they could name something hidden
 * @param builtOn the views under it, the nearest first
 * @param sources its source, or that of each part, followed by the joins that its columns need
 */
public record Lineage(
    boolean withheld, List<String> builtOn, List<Input> sources, List<Derivation> fields) {

  /**
   * A view's source, or one of its joins.
   *
   * @param name {@code source} or the path of the join; in a part, the part's name comes first
   * @param parent the name of the input that it is joined to
   */
  public record Input(
      String name, @Nullable String parent, List<String> tables, boolean oneToMany) {}

  /**
   * A dimension or a measure.
   *
   * @param expr the expression as written; null if it is inherited, or a policy restricts the
   *     viewer
   * @param modifiers the keys that change how a measure's expression is evaluated
   * @param sources the names of the inputs that a query for it reads
   */
  public record Derivation(
      String name,
      @Nullable String expr,
      Map<String, String> modifiers,
      List<String> columns,
      List<String> sources) {}

  /** Traces a view. Both it and {@code others} must already have the viewer's policies applied. */
  public static Lineage of(MetricView view, Views others, Identity viewer) {
    List<String> builtOn = others.under(view);
    // An admin can read the definitions themselves.
    Set<AccessPolicy.Withheld> withheld =
        viewer.isAdmin() ? Set.of() : withheldIn(view, builtOn, others);
    if (withheld.contains(AccessPolicy.Withheld.COLUMNS)) {
      return new Lineage(true, List.of(), List.of(), List.of());
    }
    Map<String, WrittenColumn> written =
        withheld.contains(AccessPolicy.Withheld.DATA) ? Map.of() : WrittenColumn.byName(view);
    List<StarLineage> stars =
        view.stars().stream().map(star -> new StarLineage(view, star)).toList();
    List<Derivation> fields = new ArrayList<>();
    for (ViewColumn column : view.columns()) {
      WrittenColumn text = written.getOrDefault(column.name(), WrittenColumn.UNKNOWN);
      fields.add(
          new Derivation(
              column.name(),
              text.expr(),
              text.modifiers(),
              stars.stream().flatMap(star -> star.columnsOf(column)).toList(),
              stars.stream().flatMap(star -> star.inputsOf(column)).toList()));
    }
    return new Lineage(
        false, builtOn, stars.stream().flatMap(StarLineage::inputs).toList(), fields);
  }

  private static Set<AccessPolicy.Withheld> withheldIn(
      MetricView view, List<String> bases, Views views) {
    return Stream.concat(Stream.of(Optional.of(view)), bases.stream().map(views::find))
        .map(seen -> seen.map(it -> it.access().withheld()).orElse(AccessPolicy.Withheld.COLUMNS))
        .collect(Collectors.toSet());
  }
}

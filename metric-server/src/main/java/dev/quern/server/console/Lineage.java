package dev.quern.server.console;

import static java.util.Objects.requireNonNullElse;

import dev.quern.model.access.Identity;
import dev.quern.model.table.TableName;
import dev.quern.model.view.DefinitionVersion;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.Views;
import dev.quern.rewriter.view.WindowColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a view's columns come from, as far as one viewer may know.
 *
 * @param withheld whether the lists are empty because they could name something hidden
 * @param builtOn the views under it, the nearest first
 * @param sources its source, then the joins that its columns need
 */
public record Lineage(
    boolean withheld, List<String> builtOn, List<Input> sources, List<Derivation> fields) {
  private static final String SOURCE = "source";

  /**
   * A view's source, or one of its joins.
   *
   * @param name {@code source}, or the path of the join
   * @param parent the name of the input that it is joined to
   */
  public record Input(
      String name, @Nullable String parent, List<String> tables, boolean oneToMany) {}

  /**
   * A dimension or a measure.
   *
   * @param expr the expression as written; null if it is inherited, or a policy restricts the
   *     viewer
   * @param sources the names of the inputs that a query for it reads
   */
  public record Derivation(
      String name, @Nullable String expr, List<String> columns, List<String> sources) {}

  /** Traces a view. Both it and {@code others} must already have the viewer's policies applied. */
  public static Lineage of(MetricView view, Views others, Identity viewer) {
    List<String> builtOn =
        Stream.iterate(
                baseOf(view),
                Optional::isPresent,
                name -> name.flatMap(others::find).flatMap(Lineage::baseOf))
            .flatMap(Optional::stream)
            .limit(others.size())
            .toList();
    // An admin can read the definitions themselves.
    Set<AccessPolicy.Withheld> withheld =
        viewer.isAdmin() ? Set.of() : withheldIn(view, builtOn, others);
    if (withheld.contains(AccessPolicy.Withheld.COLUMNS)) {
      return new Lineage(true, List.of(), List.of(), List.of());
    }
    Map<String, String> written =
        withheld.contains(AccessPolicy.Withheld.DATA) ? Map.of() : expressions(view.definition());
    Map<String, Expr> exprs = new LinkedHashMap<>();
    view.dimensions().forEach(each -> exprs.put(each.name(), each.expr()));
    view.measures().forEach(each -> exprs.put(each.name(), each.formula()));

    Dataset rows = view.dataset();
    List<Input> sources = new ArrayList<>();
    sources.add(new Input(SOURCE, null, tables(rows.source()), false));
    rows.joinsFor(exprs.values()).forEach(join -> sources.add(input(join)));
    List<Derivation> fields = new ArrayList<>();
    exprs.forEach((name, expr) -> fields.add(derivation(name, written.get(name), expr, rows)));
    return new Lineage(false, builtOn, sources, fields);
  }

  private static Optional<String> baseOf(MetricView view) {
    return Optional.ofNullable(view.definition().version().base())
        .map(DefinitionVersion.Base::view);
  }

  private static Set<AccessPolicy.Withheld> withheldIn(
      MetricView view, List<String> bases, Views views) {
    return Stream.concat(Stream.of(Optional.of(view)), bases.stream().map(views::find))
        .map(seen -> seen.map(it -> it.access().withheld()).orElse(AccessPolicy.Withheld.COLUMNS))
        .collect(Collectors.toSet());
  }

  private static Map<String, String> expressions(ViewDefinition definition) {
    Map<String, String> byName = new HashMap<>();
    BiConsumer<@Nullable Snippet, Snippet> add =
        (name, expr) -> byName.put(requireNonNullElse(name, expr).text(), expr.text());
    definition.dimensions().forEach(each -> add.accept(each.name(), each.expr()));
    definition.measures().forEach(each -> add.accept(each.name(), each.expr()));
    return byName;
  }

  private static Derivation derivation(
      String name, @Nullable String text, Expr expr, Dataset rows) {
    List<Expr> parts = new ArrayList<>(List.of(expr));
    List<WindowColumn> windows = rows.windowsFor(parts);
    windows.forEach(window -> parts.add(window.window()));
    Set<SourceColumn> columns = Expr.findIn(parts, SourceColumn.class);
    windows.forEach(window -> columns.remove(window.column()));
    return new Derivation(
        name,
        text,
        columns.stream().map(SourceColumn::toString).toList(),
        Stream.concat(Stream.of(SOURCE), rows.joinsFor(List.of(expr)).stream().map(Join::name))
            .toList());
  }

  private static Input input(Join join) {
    List<String> above = join.path().subList(0, join.path().size() - 1);
    return new Input(
        join.name(),
        above.isEmpty() ? SOURCE : String.join(".", above),
        tables(join.source()),
        join.kind() == Join.Kind.ONE_TO_MANY);
  }

  private static List<String> tables(ViewSource source) {
    return source.tables().keySet().stream().map(TableName::toString).toList();
  }
}

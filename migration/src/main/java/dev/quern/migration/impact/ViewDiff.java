package dev.quern.migration.impact;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.quern.migration.impact.Impact.Change;
import dev.quern.migration.impact.Impact.Kind;
import dev.quern.model.access.RequiredRoles;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.measure.PublishedRollup;
import dev.quern.rewriter.render.Dialect;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import dev.quern.rewriter.view.ViewColumn;
import dev.quern.rewriter.view.ViewParameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds how two versions of a view differ once compiled. Spelling, order and comments do not count.
 */
final class ViewDiff {
  /**
   * A dimension or a measure.
   *
   * @param inParts what the shared dimensions that it reads mean in each part
   */
  private record Member(
      String name,
      String role,
      Expr value,
      Map<String, List<Expr>> inParts,
      RequiredRoles requiredRoles) {

    /** A part that only one of the two has a meaning in does not count. */
    boolean meansTheSameAs(Member other) {
      return value.equals(other.value)
          && Maps.difference(inParts, other.inParts).entriesDiffering().isEmpty();
    }

    boolean readsViewer() {
      return value.readsViewer()
          || inParts.values().stream().flatMap(List::stream).anyMatch(Expr::readsViewer);
    }
  }

  private final MetricView before;
  private final MetricView after;
  private final Canonicalizer canonical;
  private final List<Change> changes = new ArrayList<>();

  private ViewDiff(MetricView before, MetricView after, Canonicalizer canonical) {
    this.before = before;
    this.after = after;
    this.canonical = canonical;
  }

  static List<Change> between(MetricView before, MetricView after, Dialect dialect) {
    var diff = new ViewDiff(before, after, new Canonicalizer(dialect));
    diff.compareRows();
    diff.compareParameters();
    diff.compareMembers();
    diff.compareFreshness();
    diff.compareParts();
    diff.comparePublishing();
    return diff.changes;
  }

  private void compareRows() {
    if (!bothHaveParts() && differs(view -> canonical.of(view.dataset().source()))) {
      add(null, Kind.MEANING, "its source changes, and with it every column");
    }
    if (differs(view -> canonical.of(view, filters(view)))) {
      add(null, Kind.MEANING, "its filter changes, and with it every column");
    }
    if (differs(view -> canonical.of(view, view.access().rowFilter()))) {
      String how =
          after.access().rowFilter().isEmpty()
              ? "it loses its row filter"
              : "its row filter changes";
      add(null, Kind.POLICY, before.access().rowFilter().isEmpty() ? "it gains a row filter" : how);
    }
    compareRoles(null, before.access().requiredRoles(), after.access().requiredRoles());
  }

  private void compareParameters() {
    for (ViewParameter was : before.parameters()) {
      String name = "its parameter '" + was.name() + "' ";
      ViewParameter is = after.parameter(was.name()).orElse(null);
      if (is == null) {
        add(null, Kind.MEANING, name + "is removed");
        continue;
      }
      if (!was.type().equals(is.type())) {
        add(null, Kind.MEANING, name + "goes from " + was.type() + " to " + is.type());
      } else if (was.defaultValue() != null && !was.defaultValue().equals(is.defaultValue())) {
        add(
            null,
            Kind.MEANING,
            name
                + is.defaultText()
                    .map(text -> "gets the default " + text)
                    .orElse("loses its default"));
      }
      if (before.parameters().indexOf(was) != after.parameters().indexOf(is)) {
        add(null, Kind.MEANING, name + "moves, which changes arguments that are given by position");
      }
    }
    for (ViewParameter is : after.parameters()) {
      if (before.parameter(is.name()).isEmpty()) {
        boolean isRequired = is.defaultValue() == null;
        add(
            null,
            isRequired ? Kind.MEANING : Kind.ADDED,
            "a new parameter, " + is.name() + (isRequired ? ", which every query must give" : ""));
      }
    }
  }

  private boolean bothHaveParts() {
    return before.combined().isPresent() && after.combined().isPresent();
  }

  private void compareParts() {
    if (!bothHaveParts()) {
      return;
    }
    Map<String, MetricView> next = Maps.uniqueIndex(after.stars(), MetricView::name);
    Map<String, MetricView> old = Maps.uniqueIndex(before.stars(), MetricView::name);
    old.forEach(
        (name, part) -> {
          if (next.containsKey(name)) {
            comparePart(part, next.get(name));
          } else {
            add(
                null,
                Kind.MEANING,
                "it loses the part " + name + ", and the groups that only this had");
          }
        });
    Sets.difference(next.keySet(), old.keySet())
        .forEach(name -> add(null, Kind.ADDED, "a new part, " + name));
  }

  /**
   * A part's columns are compared as the whole view's. What the whole hands to its parts is said
   * once.
   */
  private void comparePart(MetricView was, MetricView is) {
    var part = new ViewDiff(was, is, canonical);
    part.compareRows();
    part.compareFreshness();
    part.changes.stream()
        .filter(change -> changes.stream().noneMatch(own -> own.detail().equals(change.detail())))
        .forEach(
            change ->
                add(null, change.kind(), "in its part " + was.name() + ", " + change.detail()));
  }

  private static List<Expr> filters(MetricView view) {
    return Stream.concat(view.dataset().filter().stream(), view.perQueryFilter().stream()).toList();
  }

  private void compareMembers() {
    Map<String, Member> old = members(before);
    Map<String, Member> next = members(after);
    List<Member> added =
        next.values().stream().filter(member -> !old.containsKey(member.name())).toList();
    for (Member was : old.values()) {
      Member is = next.get(was.name());
      if (is == null) {
        String renamed =
            added.stream()
                .filter(was::meansTheSameAs)
                .findFirst()
                .map(other -> "; the new '" + other.name() + "' means the same")
                .orElse("");
        add(was.name(), Kind.REMOVED, "the " + was.role() + " is removed" + renamed);
      } else {
        compare(was, is);
      }
    }
    added.forEach(member -> add(member.name(), Kind.ADDED, "a new " + member.role()));
  }

  private void compare(Member was, Member is) {
    if (!was.role().equals(is.role())) {
      add(was.name(), Kind.MEANING, "the " + was.role() + " becomes a " + is.role());
    } else if (!was.meansTheSameAs(is)) {
      DataType from = was.value().type();
      DataType to = is.value().type();
      String types = from.equals(to) ? "" : ", and its type goes from " + from + " to " + to;
      add(was.name(), Kind.MEANING, "the " + was.role() + " is computed differently" + types);
      if (was.readsViewer() || is.readsViewer()) {
        String how = is.readsViewer() ? "its mask is new or changed" : "it loses its mask";
        add(was.name(), Kind.POLICY, how);
      }
    }
    for (String part : Sets.difference(was.inParts().keySet(), is.inParts().keySet())) {
      if (after.combined().flatMap(source -> source.part(part)).isPresent()) {
        add(was.name(), Kind.MEANING, "it no longer applies to the part " + part);
      }
    }
    compareRoles(was.name(), was.requiredRoles(), is.requiredRoles());
  }

  private void compareRoles(@Nullable String column, RequiredRoles was, RequiredRoles is) {
    if (!was.equals(is)) {
      add(column, Kind.POLICY, "it is open to " + audience(is) + " instead of " + audience(was));
    }
  }

  private void compareFreshness() {
    if (differs(MetricView::maxStaleness)) {
      long from = before.maxStaleness().toSeconds();
      long to = after.maxStaleness().toSeconds();
      add(null, Kind.FRESHNESS, "max_staleness goes from " + from + "s to " + to + "s");
    }
    if (differs(view -> view.definition().materialization().mode())) {
      String mode = after.definition().materialization().mode().name();
      add(null, Kind.FRESHNESS, "its mode becomes " + mode.toLowerCase(Locale.ROOT));
    }
  }

  private void comparePublishing() {
    Map<String, List<Column>> old = published(before);
    Map<String, List<Column>> next = published(after);
    for (String name : old.keySet()) {
      if (!next.containsKey(name)) {
        add(null, Kind.PUBLISHING, name + " is no longer published");
      } else if (!next.get(name).equals(old.get(name))) {
        add(null, Kind.PUBLISHING, name + " changes its columns");
      }
    }
    String warning = Policies.isGuarded(after) ? ", without the view's policies" : "";
    for (String name : Sets.difference(next.keySet(), old.keySet())) {
      add(null, Kind.PUBLISHING, name + " is published" + warning);
    }
  }

  private Map<String, Member> members(MetricView view) {
    Map<String, Member> members = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (ViewColumn each : view.columns()) {
      members.put(
          each.name(),
          new Member(
              each.name(),
              each instanceof Measure ? "measure" : "dimension",
              canonical.of(view, each.expr()),
              canonical.inParts(view, each.expr()),
              each.requiredRoles()));
    }
    return members;
  }

  private boolean differs(Function<MetricView, Object> aspect) {
    return !aspect.apply(before).equals(aspect.apply(after));
  }

  private void add(@Nullable String column, Kind kind, String detail) {
    changes.add(new Change(before.name(), column, kind, detail));
  }

  private static Map<String, List<Column>> published(MetricView view) {
    Map<String, List<Column>> columns = new TreeMap<>();
    view.ownStars().stream()
        .flatMap(star -> PublishedRollup.publishedBy(star).stream())
        .forEach(values -> columns.put(values.publishing().target().toString(), values.columns()));
    return columns;
  }

  private static String audience(RequiredRoles requiredRoles) {
    return requiredRoles.equals(RequiredRoles.NONE) ? "everyone" : "role " + requiredRoles;
  }
}

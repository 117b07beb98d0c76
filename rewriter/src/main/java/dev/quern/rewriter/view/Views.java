package dev.quern.rewriter.view;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.quern.model.access.Identity;
import dev.quern.model.access.RequiredRoles;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.view.DefinitionVersion;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views being served, by name in any case: as they are defined, or as one viewer sees them. */
public final class Views {
  private static final int MAX_CACHED_VIEWERS = 2_000;

  /** The cause that marks a refusal of a view that is being loaded. Copies of an error keep it. */
  private static final class StillLoading extends Exception {
    private static final long serialVersionUID = 1L;
  }

  private final SortedMap<String, MetricView> byName;
  private final SortedMap<String, String> broken;
  private final NavigableSet<String> loading;
  private final Cache<Identity, Views> byViewer;
  private final @Nullable Identity viewer;
  private final Map<String, Optional<MetricView>> own = new ConcurrentHashMap<>();

  private final Supplier<Map<String, MetricView>> stars = Suppliers.memoize(this::findStars);

  private Views(
      SortedMap<String, MetricView> byName,
      SortedMap<String, String> broken,
      NavigableSet<String> loading,
      Cache<Identity, Views> byViewer,
      @Nullable Identity viewer) {
    this.byName = byName;
    this.broken = broken;
    this.loading = loading;
    this.byViewer = byViewer;
    this.viewer = viewer;
  }

  public static Views of(Collection<MetricView> views) {
    return of(views, Map.of());
  }

  /** Serves the views. {@code broken} gives, by name, the reason why each other one is not. */
  public static Views of(Collection<MetricView> views, Map<String, String> broken) {
    SortedMap<String, MetricView> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    views.forEach(view -> byName.put(view.name(), view));
    SortedMap<String, String> causes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    causes.putAll(broken);
    return new Views(byName, causes, new TreeSet<>(), viewerCache(), null);
  }

  private static Cache<Identity, Views> viewerCache() {
    return Caffeine.newBuilder().maximumSize(MAX_CACHED_VIEWERS).executor(Runnable::run).build();
  }

  /** Returns these views, with some withheld from serving until they have been loaded. */
  public Views withLoading(Set<String> names) {
    SortedMap<String, MetricView> served = new TreeMap<>(byName);
    NavigableSet<String> awaited = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    awaited.addAll(Sets.union(names, loading));
    served.keySet().removeIf(awaited::contains);
    return new Views(served, broken, awaited, viewerCache(), null);
  }

  /** Returns whether a failure was caused by a view that has yet to be loaded. */
  public static boolean isStillLoading(QuernException failure) {
    return failure.getCause() instanceof StillLoading;
  }

  /** Returns only the views, columns and rows that the policies give to a viewer. */
  public Views seenBy(Identity identity) {
    return byViewer.get(identity, key -> new Views(byName, broken, loading, byViewer, key));
  }

  /** Returns whether a view of that name exists, but is not served. */
  public boolean isBroken(String name) {
    return broken.containsKey(name) || loading.contains(name);
  }

  /** Returns the viewer, or empty for the views as they are defined. */
  public Optional<Identity> viewer() {
    return Optional.ofNullable(viewer);
  }

  public Optional<MetricView> find(String name) {
    return Optional.ofNullable(byName.get(name)).flatMap(this::forViewer);
  }

  public MetricView get(String name) {
    return find(name).orElseThrow(() -> unknown(name));
  }

  public int size() {
    return viewer == null ? byName.size() : all().size();
  }

  public List<MetricView> all() {
    return byName.values().stream().flatMap(view -> forViewer(view).stream()).toList();
  }

  /**
   * Returns the views that can have rollups: those of one source, the parts of models, and the
   * calendars of spines.
   */
  public List<MetricView> stars() {
    return List.copyOf(stars.get().values());
  }

  /** Finds one of the {@link #stars()}. */
  public Optional<MetricView> star(String name) {
    return Optional.ofNullable(stars.get().get(name));
  }

  /** Returns the stars that a name stands for: a star itself, or the parts of a view. */
  public List<MetricView> starsOf(String name) {
    return withCalendars(star(name).map(List::of).orElseGet(() -> get(name).stars()));
  }

  private static List<MetricView> withCalendars(List<MetricView> stars) {
    Map<String, MetricView> all = new LinkedHashMap<>();
    for (MetricView star : stars) {
      all.put(star.name(), star);
      Calendars.of(star).forEach(calendar -> all.putIfAbsent(calendar.name(), calendar));
    }
    return List.copyOf(all.values());
  }

  /**
   * Returns whether a star of that name may come back: it, or its model, exists but is not served.
   */
  public boolean isBrokenStar(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return isBroken(name)
        || Stream.concat(broken.keySet().stream(), loading.stream())
            .anyMatch(model -> lower.startsWith(model.toLowerCase(Locale.ROOT) + "."));
  }

  /** Names the views that one is built on or combines, and those under them, the nearest first. */
  public List<String> under(MetricView view) {
    SuccessorsFunction<String> bases = name -> find(name).map(Views::basesOf).orElse(List.of());
    return ImmutableList.copyOf(Traverser.forGraph(bases).breadthFirst(basesOf(view)));
  }

  private static List<String> basesOf(MetricView view) {
    return view.definition().version().bases().stream().map(DefinitionVersion.Base::view).toList();
  }

  private Map<String, MetricView> findStars() {
    Map<String, MetricView> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all()
        .forEach(
            view -> withCalendars(view.ownStars()).forEach(star -> found.put(star.name(), star)));
    return found;
  }

  /** Returns the error for a view that is not found. Only an admin sees its faults. */
  public QuernException unknown(String name) {
    boolean isAdmin = viewer == null || viewer.isAdmin();
    if (loading.contains(name)) {
      String shown = isAdmin ? loading.tailSet(name).first() : name;
      return new QuernException(
          ErrorCode.INVALID_DEFINITION, "view '" + shown + "' is being loaded", new StillLoading());
    }
    String why = broken.get(name);
    if (why != null) {
      return new QuernException(
          ErrorCode.INVALID_DEFINITION,
          isAdmin ? why : "view '" + name + "' has faults, which an admin can see");
    }
    MetricView closed = byName.get(name);
    if (closed != null && isAdmin) {
      RequiredRoles needed = closed.access().requiredRoles();
      String role =
          needed.choices().isEmpty() ? "a role that opens one of its columns" : "role " + needed;
      return new QuernException(ErrorCode.FORBIDDEN, "View '" + name + "' needs " + role);
    }
    List<String> known = all().stream().map(MetricView::name).toList();
    return new QuernException(
        ErrorCode.UNKNOWN_VIEW,
        "Unknown metric view '" + name + "'" + Suggestions.didYouMean(name, known));
  }

  private Optional<MetricView> forViewer(MetricView view) {
    Identity identity = viewer;
    return identity == null
        ? Optional.of(view)
        : own.computeIfAbsent(view.name(), name -> Policies.apply(view, identity));
  }
}

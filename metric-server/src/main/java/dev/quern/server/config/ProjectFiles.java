package dev.quern.server.config;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSortedSet;
import dev.quern.model.error.Fault;
import dev.quern.model.view.ViewDefinition;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a project folder holds.
 *
 * @param config the settings; a faulty one has its default, so check {@link #configBroken}
 * @param views every view that has a source, including what could be read of the broken ones
 * @param faults in order of file and line
 * @param brokenViews names of the views that have faults and must not be served, ignoring case
 * @param texts each view's file by the view's name, with a model's settings. It is absent if it
 *     cannot be read, there are two, or those settings are in doubt
 */
public record ProjectFiles(
    ProjectConfig config,
    List<ViewDefinition> views,
    List<Fault> faults,
    Set<String> brokenViews,
    Map<String, String> texts) {
  public ProjectFiles {
    views = List.copyOf(views);
    faults = faults.stream().sorted(Comparator.comparing(Fault::location)).toList();
    brokenViews = ImmutableSortedSet.copyOf(String.CASE_INSENSITIVE_ORDER, brokenViews);
    Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    byName.putAll(texts);
    texts = Collections.unmodifiableMap(byName);
  }

  /** Returns a new set with the name of every view, broken or not, ignoring case. */
  public Set<String> viewNames() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(brokenViews);
    views.forEach(view -> names.add(view.name()));
    return names;
  }

  public Optional<String> text(String view) {
    return Optional.ofNullable(texts.get(view));
  }

  /** Returns a new set of the views whose files were added, changed or removed. */
  public Set<String> editedSince(ProjectFiles earlier) {
    Set<String> edited = viewNames();
    edited.addAll(earlier.viewNames());
    edited.removeIf(name -> text(name).equals(earlier.text(name)));
    return edited;
  }

  /** Returns these files, with the named views reverted to how they were {@code earlier}. */
  public ProjectFiles withEarlier(Set<String> names, ProjectFiles earlier) {
    Predicate<Fault> isTheirs =
        fault ->
            names.stream().anyMatch(name -> ProjectLoader.isFileOf(name, fault.location().file()));
    return new ProjectFiles(
        config,
        mix(views, earlier.views, view -> names.contains(view.name())).toList(),
        mix(faults, earlier.faults, isTheirs).toList(),
        mix(brokenViews, earlier.brokenViews, names::contains).collect(toSet()),
        mix(texts.entrySet(), earlier.texts.entrySet(), text -> names.contains(text.getKey()))
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  private static <T> Stream<T> mix(Collection<T> now, Collection<T> earlier, Predicate<T> stays) {
    return Stream.concat(earlier.stream().filter(stays), now.stream().filter(stays.negate()));
  }

  /** Returns whether {@code quern.yaml} has faults. */
  public boolean configBroken() {
    return configFault().isPresent();
  }

  /** Returns the first fault in {@code quern.yaml}. */
  public Optional<Fault> configFault() {
    return faults.stream()
        .filter(fault -> fault.location().file().equals(ProjectLoader.CONFIG))
        .findFirst();
  }
}

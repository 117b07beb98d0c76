package dev.quern.model.yaml;

import static java.util.stream.Collectors.toSet;

import dev.quern.model.error.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Extracts the parts of a view's file that can affect its policies. The file may not even be YAML,
 * so this scans words and errs on the side of including too much.
 */
public final class PolicyText {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Pattern KEY_OR_FUNCTION =
      Pattern.compile("(?<![\\w-])([\\w-]++)[\"' ]*+[:(]");

  /** Matches Quern's policy keys, and those under which other tools keep their policies. */
  private static final Pattern POLICY_WORD =
      Pattern.compile(
          "(?i)\\b(access|roles|row.?filter|current_user)\\b|\\b(mask|polic|permission|securit|grant)\\w*+ *+:");

  private static final List<String> POLICY_NAMES =
      List.of(
          "access",
          "roles",
          "row_filter",
          "current_user",
          "is_member",
          "is_account_group_member",
          "user_attribute");

  private static final List<String> ROW_KEYS =
      List.of("source", "combine", "parameters", "joins", "filter", "timezone", "access");
  private static final List<String> COLUMN_KEYS = List.of("dimensions", "fields", "measures");
  private static final List<String> DESCRIPTION_KEYS =
      List.of("comment", "display_name", "synonyms", "format");

  private PolicyText() {}

  /** Returns the lines that look like a policy, even misspelt, or name a view that has one. */
  public static List<String> lines(String file, Collection<String> guardedViews) {
    Predicate<Set<String>> namesGuardedView = namesAny(guardedViews);
    return file.lines()
        .filter(line -> looksLikePolicy(line) || namesGuardedView.test(words(line)))
        .toList();
  }

  /**
   * Returns all that the policies depend on: the view's rows, the columns that have a policy or are
   * built on one that does, and the columns that these name. It is empty for invalid YAML.
   */
  public static Optional<List<Object>> meaning(
      String file, Collection<String> guardedColumns, YamlLimits limits) {
    FileFaults faults = new FileFaults("views");
    return YamlParser.parse(file, limits, faults)
        .filter(tree -> faults.all().isEmpty() && tree instanceof YamlNode.Mapping)
        .map(tree -> meaning(((YamlNode.Mapping) tree).entries(), namesAny(guardedColumns)));
  }

  private static List<Object> meaning(
      Map<String, YamlNode.Entry> view, Predicate<Set<String>> namesGuardedColumn) {
    List<Object> parts = new ArrayList<>();
    for (String key : ROW_KEYS) {
      parts.add(Optional.ofNullable(view.get(key)).map(entry -> plain(entry.value())));
    }
    Set<String> named = new HashSet<>(words(parts.toString()));
    List<Column> rest = new ArrayList<>(columns(view));
    Predicate<Column> affectsPolicy =
        column ->
            column.hasPolicy()
                || named.containsAll(column.name())
                || namesGuardedColumn.test(column.words());
    while (rest.stream().anyMatch(affectsPolicy)) {
      List<Column> found = rest.stream().filter(affectsPolicy).toList();
      rest.removeIf(affectsPolicy);
      found.forEach(column -> parts.add(column.definition()));
      found.forEach(column -> named.addAll(column.words()));
    }
    return parts;
  }

  /** A dimension or measure. A wildcard has no name, so any text counts as naming it. */
  private record Column(Object definition, Set<String> name, Set<String> words, boolean hasPolicy) {
    static Column of(YamlNode item) {
      Object definition = plain(item);
      String name = "";
      if (definition instanceof Map<?, ?> keys) {
        DESCRIPTION_KEYS.forEach(keys::remove);
        name = keys.get("name") instanceof String given ? given : "";
      }
      String text = definition.toString();
      return new Column(
          definition, PolicyText.words(name), PolicyText.words(text), looksLikePolicy(text));
    }
  }

  private static List<Column> columns(Map<String, YamlNode.Entry> view) {
    return COLUMN_KEYS.stream()
        .flatMap(key -> Stream.ofNullable(view.get(key)))
        .map(YamlNode.Entry::value)
        .flatMap(
            list -> list instanceof YamlNode.Sequence all ? all.items().stream() : Stream.of(list))
        .map(Column::of)
        .toList();
  }

  /** Converts to plain lists and maps, dropping the line numbers that an edit elsewhere moves. */
  private static Object plain(YamlNode tree) {
    if (tree instanceof YamlNode.Sequence sequence) {
      return sequence.items().stream().map(PolicyText::plain).toList();
    }
    if (tree instanceof YamlNode.Mapping mapping) {
      Map<String, Object> values = new HashMap<>();
      mapping.entries().forEach((key, entry) -> values.put(key, plain(entry.value())));
      return values;
    }
    return ((YamlNode.Scalar) tree).text();
  }

  private static boolean looksLikePolicy(String text) {
    return POLICY_WORD.matcher(text).find()
        || KEY_OR_FUNCTION
            .matcher(text)
            .results()
            .anyMatch(name -> Suggestions.closest(name.group(1), POLICY_NAMES).isPresent());
  }

  private static Predicate<Set<String>> namesAny(Collection<String> names) {
    List<Set<String>> spellings = names.stream().map(PolicyText::words).toList();
    return words -> spellings.stream().anyMatch(words::containsAll);
  }

  private static Set<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .collect(toSet());
  }
}

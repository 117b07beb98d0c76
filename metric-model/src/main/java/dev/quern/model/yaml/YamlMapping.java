package dev.quern.model.yaml;

import dev.quern.model.error.Suggestions;
import dev.quern.model.view.Snippet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A YAML mapping. Creating one records a fault for each key that is not allowed. */
public final class YamlMapping {
  /** These keys are read even when misspelt, or each use of what they define would be a fault. */
  private static final Set<String> DEFINING =
      Set.of("source", "parameters", "joins", "dimensions", "fields", "measures", "name", "expr");

  private final YamlValue owner;
  private final YamlNode.Mapping mapping;
  private final AllowedKeys keys;
  private final FileFaults faults;
  private final Map<String, YamlNode.Entry> misspelt = new HashMap<>();

  YamlMapping(YamlValue owner, YamlNode.Mapping mapping, AllowedKeys keys, FileFaults faults) {
    this.owner = owner;
    this.mapping = mapping;
    this.keys = keys;
    this.faults = faults;
    mapping.entries().forEach(this::check);
  }

  /** Returns the value of an optional key. YAML's null counts as leaving the key out. */
  public Optional<YamlValue> get(String key) {
    return given(key).filter(value -> !value.tree().isNull());
  }

  /** Returns the value of a key that has two spellings. */
  public Optional<YamlValue> get(String key, String alias) {
    if (get(key).isPresent() && get(alias).isPresent()) {
      faultAt(alias, "'" + alias + "' is another name for '" + key + "'; keep one");
    }
    return get(key).or(() -> get(alias));
  }

  /** Returns the value of a required key, reading {@code null} as an ordinary word. */
  public Optional<YamlValue> require(String key) {
    Optional<YamlValue> value = given(key);
    if (value.isEmpty() && !misspelt.containsKey(key)) {
      fault("needs '" + key + "'");
    }
    return value;
  }

  /** Records a fault unless one of the keys has content, or was reported as misspelt. */
  public void requireAny(String what, String... choices) {
    boolean found =
        Arrays.stream(choices).anyMatch(key -> misspelt.containsKey(key) || hasContent(key));
    if (!found) {
      fault("needs " + what);
    }
  }

  /** Returns whether the key is there, perhaps misspelt. */
  boolean mentions(String key) {
    return given(key).isPresent() || misspelt.containsKey(key);
  }

  /** Returns whether the key has a value other than null or an empty list. */
  public boolean hasContent(String key) {
    return get(key)
        .filter(
            value -> !(value.tree() instanceof YamlNode.Sequence list && list.items().isEmpty()))
        .isPresent();
  }

  public <T> Optional<T> get(String key, Function<String, T> parser) {
    return get(key).flatMap(value -> value.as(parser));
  }

  public <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
    return get(key, text -> Scalars.choice(text, type));
  }

  public Optional<String> text(String key) {
    return get(key).flatMap(YamlValue::text);
  }

  List<Snippet> names(String key) {
    return get(key).map(YamlValue::names).orElse(List.of());
  }

  public List<String> texts(String key) {
    return get(key).map(YamlValue::texts).orElse(List.of());
  }

  public Optional<YamlMapping> block(String key, AllowedKeys nested) {
    return get(key).flatMap(value -> value.block(nested));
  }

  /** Reads an optional list of mappings, as {@link YamlValue#each} does. */
  public <T> List<T> each(
      String key, AllowedKeys nested, Function<YamlMapping, Optional<T>> reader) {
    return get(key).map(list -> list.each(nested, reader)).orElse(List.of());
  }

  /** Reads the required name and adds it to {@code names}. A taken name is a fault. */
  public Optional<Snippet> uniqueName(UniqueNames names) {
    return require("name").flatMap(YamlValue::snippet).filter(name -> names.claim(name, faults));
  }

  /** Records a fault on the line of a key. */
  public void faultAt(String key, String message) {
    YamlNode.Entry entry = mapping.entries().get(key);
    faults.add(entry == null ? mapping.line() : entry.line(), message);
  }

  private void fault(String predicate) {
    faults.add(mapping.line(), keys.subject() + " " + predicate);
  }

  /** Returns a placeholder for SQL that is missing or has been reported as a fault. */
  Snippet unreadable() {
    return Snippet.unreadable(faults.at(mapping.line()));
  }

  /** Returns the value of a key, even if it is null. */
  public Optional<YamlValue> given(String key) {
    return Optional.ofNullable(mapping.entries().get(key))
        .or(() -> Optional.ofNullable(DEFINING.contains(key) ? misspelt.get(key) : null))
        .map(entry -> owner.child("'" + key + "'", entry.value()));
  }

  private void check(String key, YamlNode.Entry entry) {
    if (mayBePartOfASecret(key, entry)) {
      faults.add(
          entry.line(),
          keys.subject()
              + " has an unknown key with no value; put a space after each colon, and quote text that holds a comma");
    } else if (!keys.known().contains(key)) {
      Suggestions.closest(key, keys.known()).ifPresent(meant -> misspelt.put(meant, entry));
      faults.add(
          entry.line(),
          "unknown key " + FileFaults.quote(key) + " in " + keys.subject() + hint(key, entry));
    }
  }

  /** Detects {@code {password:abc}} and {@code {password: a,bc}}, which make a secret a key. */
  private boolean mayBePartOfASecret(String key, YamlNode.Entry entry) {
    return keys.known().contains("password")
        && !keys.known().contains(key)
        && entry.value().isNull();
  }

  private String hint(String key, YamlNode.Entry entry) {
    if (key.indexOf('\u00A0') >= 0) {
      return "; replace its non-breaking spaces with ordinary ones";
    }
    String suggestion = Suggestions.didYouMean(key, keys.known());
    if (!suggestion.isEmpty()) {
      return suggestion;
    }
    if (entry.value().isNull() && !key.matches("\\w+")) {
      return "; inside { } a comma ends the value, so quote text that holds one";
    }
    return "; the keys are " + String.join(", ", keys.known());
  }
}

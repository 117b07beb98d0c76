package dev.quern.model.yaml;

import static java.util.stream.Collectors.joining;

import dev.quern.model.view.Snippet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A value to be read as some type. When it is not of that type, the reading method records a fault
 * and returns nothing, so that its caller carries on with the rest of the file.
 */
public final class YamlValue {
  private final String label;
  private final YamlNode tree;
  private final UnaryOperator<String> expansion;
  private final FileFaults faults;

  /** Messages call the value {@code label}. Its text passes through {@code expansion}. */
  YamlValue(String label, YamlNode tree, UnaryOperator<String> expansion, FileFaults faults) {
    this.label = label;
    this.tree = tree;
    this.expansion = expansion;
    this.faults = faults;
  }

  YamlNode tree() {
    return tree;
  }

  YamlValue child(String childLabel, YamlNode child) {
    return new YamlValue(childLabel, child, expansion, faults);
  }

  /** Returns this value with its faults going elsewhere. */
  YamlValue reportingTo(FileFaults others) {
    return new YamlValue(label, tree, expansion, others);
  }

  /** Returns what a key holds, if this is a mapping and it is not null. No key is checked. */
  Optional<YamlValue> at(String key) {
    return tree instanceof YamlNode.Mapping mapping
        ? Optional.ofNullable(mapping.entries().get(key))
            .filter(entry -> !entry.value().isNull())
            .map(entry -> child("'" + key + "'", entry.value()))
        : Optional.empty();
  }

  /** Writes the value as one line of YAML, expanded and without comments or aliases. */
  String oneLine() {
    if (tree instanceof YamlNode.Sequence) {
      return items().stream().map(YamlValue::oneLine).collect(joining(", ", "[", "]"));
    }
    if (tree instanceof YamlNode.Mapping mapping) {
      return mapping.entries().entrySet().stream()
          .map(
              entry ->
                  YamlQuoting.quoted(entry.getKey())
                      + ": "
                      + child(label, entry.getValue().value()).oneLine())
          .collect(joining(", ", "{", "}"));
    }
    return tree.isNull() ? "null" : text().map(YamlQuoting::quoted).orElse("null");
  }

  public void fault(String predicate) {
    faults.add(tree.line(), label + " " + predicate);
  }

  /** Parses the stripped text. A fault shows the text as typed, never as expanded. */
  public <T> Optional<T> as(Function<String, T> parser) {
    return read(text -> parser.apply(text.strip()), text -> FileFaults.quote(text.strip()));
  }

  /** Parses the text without stripping it, and never shows it in a fault. */
  public <T> Optional<T> secret(Function<String, T> parser) {
    return read(parser, text -> "not valid");
  }

  private <T> Optional<T> read(Function<String, T> parser, UnaryOperator<String> shown) {
    if (!(tree instanceof YamlNode.Scalar scalar)) {
      fault("must be text, not " + shape() + "; quote text that holds ': ' or starts with [ or {");
      return Optional.empty();
    }
    try {
      return Optional.of(parser.apply(expansion.apply(scalar.text())));
    } catch (InvalidValue e) {
      fault("is " + shown.apply(scalar.text()) + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  /** Returns this value with its text passing through another expansion. */
  YamlValue expandedBy(UnaryOperator<String> other) {
    return new YamlValue(label, tree, other, faults);
  }

  public Optional<String> text() {
    return as(Function.identity());
  }

  /** Reads text that must not be blank, with its location. */
  public Optional<Snippet> snippet() {
    Optional<String> text = text();
    if (text.filter(String::isEmpty).isPresent()) {
      fault("must not be empty");
      return Optional.empty();
    }
    return text.map(found -> new Snippet(found, faults.at(tree.line())));
  }

  /** Reads SQL, and reports if YAML cut it short inside a string such as {@code 'Brand #12'}. */
  Optional<Snippet> sql() {
    if (tree instanceof YamlNode.Scalar scalar
        && scalar.style() == YamlNode.Style.PLAIN_BEFORE_COMMENT
        && endsInsideQuotes(scalar.text())) {
      fault("is cut short, since YAML reads ' #' as a comment; put the whole value in quotes");
      return Optional.empty();
    }
    return snippet();
  }

  List<YamlValue> items() {
    if (tree instanceof YamlNode.Sequence sequence) {
      return sequence.items().stream().map(item -> child("an entry of " + label, item)).toList();
    }
    fault("must be a list, not " + shape() + "; start each entry with '- '");
    return List.of();
  }

  /** Reads a list of mappings, leaving out those for which {@code reader} returns empty. */
  public <T> List<T> each(AllowedKeys keys, Function<YamlMapping, Optional<T>> reader) {
    return items().stream().flatMap(item -> item.block(keys).flatMap(reader).stream()).toList();
  }

  /** Reads a list of distinct names. A single name needs no brackets. */
  List<Snippet> names() {
    UniqueNames seen = new UniqueNames();
    return oneOrMore()
        .flatMap(item -> item.snippet().filter(name -> seen.claim(name, faults)).stream())
        .toList();
  }

  /** Reads a list of texts. A single text needs no brackets. */
  public List<String> texts() {
    return oneOrMore().flatMap(item -> item.snippet().stream()).map(Snippet::text).toList();
  }

  /** Reads a mapping with the given keys. Any other key is a fault. */
  public Optional<YamlMapping> block(AllowedKeys keys) {
    if (tree instanceof YamlNode.Mapping mapping) {
      return Optional.of(new YamlMapping(this, mapping, keys, faults));
    }
    fault("must be a mapping with keys such as '" + keys.known().get(0) + ": ...', not " + shape());
    return Optional.empty();
  }

  /** Reads a mapping with any keys, each of which has a value. */
  public Map<String, YamlValue> entries() {
    if (!(tree instanceof YamlNode.Mapping mapping)) {
      fault("must be a mapping of 'name: value', not " + shape());
      return Map.of();
    }
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    for (var entry : mapping.entries().entrySet()) {
      YamlValue value = child("an entry of " + label, entry.getValue().value());
      if (value.tree.isNull()) {
        value.fault("has no value; write 'name: value', and quote a value that holds a comma");
      } else {
        entries.put(entry.getKey(), value);
      }
    }
    return entries;
  }

  Stream<YamlValue> oneOrMore() {
    return tree instanceof YamlNode.Scalar ? Stream.of(this) : items().stream();
  }

  private String shape() {
    if (tree instanceof YamlNode.Scalar) {
      return tree.isNull() ? "empty" : "text";
    }
    return tree instanceof YamlNode.Sequence ? "a list" : "a mapping";
  }

  private static boolean endsInsideQuotes(String sql) {
    char open = 0;
    for (int i = 0; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if (open == 0) {
        open = c == '\'' || c == '"' || c == '`' ? c : 0;
      } else if (c == open) {
        open = 0;
      } else if (c == '\\' && open != '`') {
        i++;
      }
    }
    return open != 0;
  }
}

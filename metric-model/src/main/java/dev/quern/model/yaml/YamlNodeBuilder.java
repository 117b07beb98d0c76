package dev.quern.model.yaml;

import dev.quern.model.error.LimitText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Expands the aliases and merge keys of composed nodes, within limits. */
final class YamlNodeBuilder {
  private static final int MAX_DEPTH = 64;

  private final SourceText source;
  private final YamlLimits limits;
  private final FileFaults faults;
  private int values;
  private int characters;

  /** Stops the reading of a file that is past a limit. */
  static final class LimitExceeded extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final int line;

    LimitExceeded(int line, String reason) {
      super(reason);
      this.line = line;
    }
  }

  YamlNodeBuilder(SourceText source, YamlLimits limits, FileFaults faults) {
    this.limits = limits;
    this.source = source;
    this.faults = faults;
  }

  static void checkDepth(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw new LimitExceeded(line, "values are nested deeper than the limit of " + MAX_DEPTH);
    }
  }

  YamlNode build(Node root) {
    return build(root, 1);
  }

  private YamlNode build(Node node, int depth) {
    int line = SourceText.line(node.getStartMark());
    if (++values > limits.values()) {
      throw tooLarge(line, limits.values() + " values", "yaml_values");
    }
    if (node.isRecursive()) {
      throw new LimitExceeded(line, "this value contains an alias of itself");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar(scalar, line);
    }
    checkDepth(depth, line);
    if (node instanceof SequenceNode sequence) {
      return new YamlNode.Sequence(
          line, sequence.getValue().stream().map(item -> build(item, depth + 1)).toList());
    }
    return new YamlNode.Mapping(line, entries((MappingNode) node, depth + 1));
  }

  private YamlNode scalar(ScalarNode node, int line) {
    characters += SourceText.length(node);
    int maxCharacters = 2 * limits.bytes();
    if (characters > maxCharacters) {
      throw tooLarge(line, maxCharacters + " characters", "yaml_size");
    }
    if (source.isTagged(node)) {
      // Left alone, "! returned" would read as "returned".
      faults.add(
          line, "YAML reads a leading '!' as a tag and drops it; quote the value, or use NOT");
    }
    YamlNode.Style style = YamlNode.Style.QUOTED;
    if (node.isPlain()) {
      style =
          source.isBeforeComment(node) ? YamlNode.Style.PLAIN_BEFORE_COMMENT : YamlNode.Style.PLAIN;
    }
    return new YamlNode.Scalar(source.firstLineOf(node), node.getValue(), style);
  }

  private Map<String, YamlNode.Entry> entries(MappingNode node, int depth) {
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    List<YamlNode> merged = new ArrayList<>();
    for (NodeTuple pair : node.getValue()) {
      YamlNode key = build(pair.getKeyNode(), depth);
      YamlNode value = build(pair.getValueNode(), depth);
      if (!(key instanceof YamlNode.Scalar name)) {
        faults.add(key.line(), "a key must be text; quote a value that starts with '{' or '['");
      } else if (name.text().equals("<<")) {
        merged.addAll(
            value instanceof YamlNode.Sequence several ? several.items() : List.of(value));
      } else {
        YamlNode.Entry first =
            entries.putIfAbsent(name.text(), new YamlNode.Entry(key.line(), value));
        if (first != null) {
          faults.add(
              key.line(),
              "duplicate key %s, first given on line %s"
                  .formatted(FileFaults.quote(name.text()), first.line()));
        }
      }
    }
    for (YamlNode defaults : merged) {
      if (defaults instanceof YamlNode.Mapping mapping) {
        mapping.entries().forEach(entries::putIfAbsent);
      } else {
        faults.add(defaults.line(), "'<<' merges a mapping, as in '<<: *name', or a list of them");
      }
    }
    return entries;
  }

  private static LimitExceeded tooLarge(int line, String limit, String key) {
    String reason = "with its aliases expanded, the file is past the limit of " + limit;
    return new LimitExceeded(line, reason + LimitText.key(key));
  }
}

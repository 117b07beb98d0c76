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
final class TreeBuilder {
  private static final int MAX_DEPTH = 64;

  private final SourceText source;
  private final YamlLimits limits;
  private final FileFaults faults;
  private int values;
  private int characters;

  TreeBuilder(SourceText source, YamlLimits limits, FileFaults faults) {
    this.limits = limits;
    this.source = source;
    this.faults = faults;
  }

  static void checkDepth(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw new LimitExceeded(line, "values are nested deeper than the limit of " + MAX_DEPTH);
    }
  }

  Tree build(Node root) {
    return build(root, 1);
  }

  private Tree build(Node node, int depth) {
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
      return new Tree.Sequence(
          line, sequence.getValue().stream().map(item -> build(item, depth + 1)).toList());
    }
    return new Tree.Mapping(line, entries((MappingNode) node, depth + 1));
  }

  private Tree scalar(ScalarNode node, int line) {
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
    Tree.Style style = Tree.Style.QUOTED;
    if (node.isPlain()) {
      style = source.isBeforeComment(node) ? Tree.Style.PLAIN_BEFORE_COMMENT : Tree.Style.PLAIN;
    }
    return new Tree.Scalar(source.firstLineOf(node), node.getValue(), style);
  }

  private Map<String, Tree.Entry> entries(MappingNode node, int depth) {
    Map<String, Tree.Entry> entries = new LinkedHashMap<>();
    List<Tree> merged = new ArrayList<>();
    for (NodeTuple pair : node.getValue()) {
      Tree key = build(pair.getKeyNode(), depth);
      Tree value = build(pair.getValueNode(), depth);
      if (!(key instanceof Tree.Scalar name)) {
        faults.add(key.line(), "a key must be text; quote a value that starts with '{' or '['");
      } else if (name.text().equals("<<")) {
        merged.addAll(value instanceof Tree.Sequence several ? several.items() : List.of(value));
      } else {
        Tree.Entry first = entries.putIfAbsent(name.text(), new Tree.Entry(key.line(), value));
        if (first != null) {
          faults.add(
              key.line(),
              "duplicate key "
                  + FileFaults.quote(name.text())
                  + ", first given on line "
                  + first.line());
        }
      }
    }
    for (Tree defaults : merged) {
      if (defaults instanceof Tree.Mapping mapping) {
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

package dev.quern.bi.superset;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * A YAML mapping for Superset. It reads YAML 1.1, where a bare {@code no}, {@code 1:30} or {@code
 * 2024-01-05} is not text, so the library's choice of quotes, made for 1.2, will not do.
 */
final class SupersetYaml {
  private static final DumpSettings STYLE = DumpSettings.builder().setSplitLines(false).build();
  private static final Pattern SAFE_WITHOUT_QUOTES =
      Pattern.compile("(?i)(?!(y|n|yes|no|on|off|true|false|null)$)[a-z][a-z0-9_ ]*");

  private final List<NodeTuple> entries = new ArrayList<>();

  SupersetYaml text(String key, @Nullable String value) {
    return put(
        key, value == null ? new ScalarNode(Tag.NULL, "null", ScalarStyle.PLAIN) : scalar(value));
  }

  SupersetYaml flag(String key, Boolean value) {
    return put(key, new ScalarNode(Tag.BOOL, value.toString(), ScalarStyle.PLAIN));
  }

  SupersetYaml mapping(String key, SupersetYaml value) {
    return put(key, value.node());
  }

  SupersetYaml list(String key, List<SupersetYaml> values) {
    List<Node> nodes = values.stream().map(SupersetYaml::node).toList();
    return put(key, new SequenceNode(Tag.SEQ, nodes, FlowStyle.BLOCK));
  }

  String yaml() {
    return new Present(STYLE).emitToString(new Serialize(STYLE).serializeOne(node()).iterator());
  }

  private SupersetYaml put(String key, Node value) {
    entries.add(new NodeTuple(scalar(key), value));
    return this;
  }

  private Node node() {
    return new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK);
  }

  private static Node scalar(String text) {
    return new ScalarNode(
        Tag.STR,
        text,
        SAFE_WITHOUT_QUOTES.matcher(text).matches()
            ? ScalarStyle.PLAIN
            : ScalarStyle.DOUBLE_QUOTED);
  }
}

package dev.quern.model.yaml;

import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Parses the one document of a file. */
public final class YamlParser {
  private YamlParser() {}

  /**
   * Parses a file of settings. The result is empty if the file is, or has no mapping.
   *
   * @param expansion is applied to each value's text
   */
  public static Optional<YamlMapping> settings(
      String text, AllowedKeys keys, UnaryOperator<String> expansion, FileFaults faults) {
    return parse(text, YamlLimits.DEFAULT, faults)
        .filter(tree -> !tree.isNull())
        .flatMap(tree -> new YamlValue("the file", tree, expansion, faults).block(keys));
  }

  /** Returns the document, a null scalar if the file has none, or empty if it cannot be parsed. */
  static Optional<YamlNode> parse(String content, YamlLimits limits, FileFaults faults) {
    if (content.length() > limits.bytes()) {
      faults.add(1, TextFile.tooLarge(limits));
      return Optional.empty();
    }
    SourceText source = new SourceText(content);
    try {
      return document(source, limits, faults);
    } catch (YamlNodeBuilder.LimitExceeded e) {
      faults.add(e.line, String.valueOf(e.getMessage()));
    } catch (MarkedYamlEngineException e) {
      SyntaxErrors.report(e, source, faults);
    } catch (ReaderException e) {
      faults.add(
          source.lineOfFirst(e.getCodePoint()),
          String.format("the character U+%04X is not allowed in YAML", e.getCodePoint()));
    } catch (YamlEngineException | IllegalArgumentException e) {
      faults.add(1, "invalid YAML: " + e.getMessage());
    }
    return Optional.empty();
  }

  private static Optional<YamlNode> document(
      SourceText source, YamlLimits limits, FileFaults faults) {
    Composer composer = new DepthLimitedComposer(loadSettings(source), source.text());
    YamlNodeBuilder builder = new YamlNodeBuilder(source, limits, faults);
    YamlNode document = new YamlNode.Scalar(1, "", YamlNode.Style.PLAIN);
    while (composer.hasNext()) {
      YamlNode next = builder.build(composer.next());
      if (document.isNull()) {
        document = next;
      } else if (!next.isNull()) {
        faults.add(next.line(), "a file holds one YAML document, but another starts here");
        break;
      }
    }
    return Optional.of(document);
  }

  private static LoadSettings loadSettings(SourceText source) {
    return LoadSettings.builder()
        .setSchema(new FailsafeSchema())
        .setCodePointLimit(Integer.MAX_VALUE)
        // Read it all at once, since refilling a small buffer takes quadratic time on long scalars.
        .setBufferSize(source.text().length() + 1)
        // The builder limits what aliases expand to, which their number hardly tells.
        .setMaxAliasesForCollections(Integer.MAX_VALUE)
        .setAllowNonScalarKeys(true)
        .build();
  }

  /** Stops at the nesting limit, before the composer's recursion can exhaust the stack. */
  private static final class DepthLimitedComposer extends Composer {
    private int depth;

    DepthLimitedComposer(LoadSettings settings, String text) {
      super(settings, new ParserImpl(settings, new StreamReader(settings, text)));
    }

    @Override
    protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
      return nested(() -> super.composeSequenceNode(anchor));
    }

    @Override
    protected Node composeMappingNode(Optional<Anchor> anchor) {
      return nested(() -> super.composeMappingNode(anchor));
    }

    private <T> T nested(Supplier<T> compose) {
      YamlNodeBuilder.checkDepth(++depth, SourceText.line(parser.peekEvent().getStartMark()));
      T node = compose.get();
      depth--;
      return node;
    }
  }
}

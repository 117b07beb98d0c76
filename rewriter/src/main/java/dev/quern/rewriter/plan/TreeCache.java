package dev.quern.rewriter.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.rewriter.calcite.RelationalTrees;
import dev.quern.rewriter.calcite.TableResolver;
import dev.quern.rewriter.syntax.ParameterizedSql;
import dev.quern.rewriter.syntax.ParsedSql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;

/** Caches relational trees by statement shape, so that a new filter value skips Calcite. */
final class TreeCache {
  private static final long MAX_CHARACTERS = 2_000_000;
  private static final int STEP_CHARACTERS = 20;

  record Tree(ParsedSql parsed, RelRoot root) {}

  /** What a shape's trees depend on: some constant tokens, and the columns of some tables. */
  private record Inputs(List<Integer> builtIn, List<List<String>> tables) {
    Key key(String shape, ParameterizedSql statement, TableResolver seen) {
      return new Key(
          shape,
          builtIn.stream().map(statement::text).toList(),
          tables.stream().map(seen::columnNames).toList());
    }
  }

  private record Key(
      String shape, List<String> builtInConstants, List<Optional<List<String>>> columns) {}

  private final Cache<String, Inputs> inputsByShape =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CHARACTERS)
          .<String, Inputs>weigher((shape, inputs) -> shape.length())
          .build();
  private final Cache<Key, Tree> trees =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CHARACTERS)
          .<Key, Tree>weigher((key, tree) -> key.shape.length() + weight(tree.root.rel))
          .build();

  Optional<Tree> find(ParameterizedSql statement, TableResolver tables) {
    String shape = statement.shape();
    return Optional.ofNullable(inputsByShape.getIfPresent(shape))
        .map(inputs -> trees.getIfPresent(inputs.key(shape, statement, tables)));
  }

  /** A WITH query is in the tree once for each use, so short text can make a large tree. */
  private static int weight(RelNode step) {
    return STEP_CHARACTERS
        + step.getRowType().getFieldCount()
        + step.getInputs().stream().mapToInt(TreeCache::weight).sum();
  }

  Tree convert(ParameterizedSql statement, TableResolver tables) {
    ParsedSql parsed = ParsedSql.query(statement);
    Tree tree = new Tree(parsed, RelationalTrees.convert(parsed, tables));
    String shape = statement.shape();
    var inputs = new Inputs(parsed.constants().builtIn(), List.copyOf(parsed.tables().values()));
    inputsByShape.put(shape, inputs);
    trees.put(inputs.key(shape, statement, tables), tree);
    return tree;
  }
}

package dev.quern.rewriter.syntax;

import dev.quern.rewriter.algebra.Literal;
import java.util.List;
import java.util.function.Function;

/**
 * Where the constants of a syntax tree come from, so that the tree can serve other statements of
 * its shape.
 *
 * @param sources for each {@link Form.Constant}, how to get its value
 * @param builtIn the constant tokens that shaped the tree itself, such as the 1 of GROUP BY 1
 */
public record ConstantSources(
    List<Function<ParameterizedSql, Literal>> sources, List<Integer> builtIn) {
  public List<Literal> in(ParameterizedSql statement) {
    return sources.stream().map(source -> source.apply(statement)).toList();
  }
}

package dev.quern.rewriter.view;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.view.ParameterDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.function.ExactCasts;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value that a query gives to a view's expressions.
 *
 * @param bits the size of a small integer, and otherwise as a cast has it
 * @param defaultValue a constant that may read the clock, or null if a value must be given
 * @param inheritedFrom the views that it comes from, whose settings apply to it too
 */
public record ViewParameter(
    ParameterDefinition definition,
    DataType type,
    int bits,
    @Nullable Expr defaultValue,
    List<String> inheritedFrom) {

  /** Returns its name in lower case. */
  public String name() {
    return definition.name().text().toLowerCase(Locale.ROOT);
  }

  public Operator.Parameter operator() {
    return new Operator.Parameter(name());
  }

  /** Returns what stands for it in the view's expressions. */
  public Expr use() {
    return new Call(operator(), List.of(), type);
  }

  /** Returns its default as the definition writes it. */
  public Optional<String> defaultText() {
    return Optional.ofNullable(defaultValue == null ? null : definition.defaultValue())
        .map(Snippet::text);
  }

  /** Returns a constant as a value of its type, or fails if that would change it. */
  public Expr valueOf(Expr constant, ZoneId zone) {
    try {
      return ExactCasts.convert(constant, type, bits, zone);
    } catch (QuernException e) {
      throw new QuernException(
          e.code(),
          "Parameter '%s' is of type %s: %s"
              .formatted(name(), definition.dataType().text(), e.getMessage()),
          e);
    }
  }
}

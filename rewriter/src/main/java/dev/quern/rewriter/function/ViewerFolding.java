package dev.quern.rewriter.function;

import static java.util.stream.Collectors.joining;

import dev.quern.model.access.Identity;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.sql.Language;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Replaces a definition's questions about its viewer with constants, and simplifies the result.
 * {@code is_member('finance') OR region = user_attribute('region')} becomes {@code TRUE} for one
 * user and {@code region IN ('ASIA', 'EUROPE')} for another.
 */
public final class ViewerFolding implements Folding {
  /** Gives the values of a fact, or empty to leave it unfolded. */
  private final Function<Operator.OfViewer, Optional<List<Literal>>> answers;

  private final ZoneId zone;
  private final UnaryOperator<Expr> pruning;

  private ViewerFolding(
      Function<Operator.OfViewer, Optional<List<Literal>>> answers,
      ZoneId zone,
      UnaryOperator<Expr> pruning) {
    this.answers = answers;
    this.zone = zone;
    this.pruning = pruning;
  }

  public static ViewerFolding of(Identity viewer, ZoneId zone) {
    return new ViewerFolding(
        question -> Optional.of(answer(viewer, question)), zone, BranchPruning::of);
  }

  /** Returns a folding of only the membership tests, for anyone who has exactly these roles. */
  public static ViewerFolding ofRoles(Set<String> roles, ZoneId zone) {
    var anyone = new Identity("", roles, Map.of());
    return new ViewerFolding(
        question ->
            question.fact() == Operator.OfViewer.Fact.MEMBERSHIP
                ? Optional.of(answer(anyone, question))
                : Optional.empty(),
        zone,
        BranchPruning::of);
  }

  @Override
  public ViewerFolding keepingColumns() {
    return new ViewerFolding(answers, zone, UnaryOperator.identity());
  }

  @Override
  public Expr fold(Expr expr) {
    if (!expr.readsViewer()) {
      return expr;
    }
    if (expr instanceof Aggregate aggregate) {
      return foldAggregate(aggregate);
    }
    if (!(expr instanceof Call call)) {
      return expr.mapChildren(this::fold);
    }
    if (call.operator() instanceof Operator.OfViewer question) {
      return answers.apply(question).map(ViewerFolding::asOneValue).orElse(call);
    }
    boolean isRange = AttributeRanges.isRange(call);
    if (call.is(Builtin.AND) && !isRange) {
      return simplified(call.withChildren(Calls.conjuncts(call).stream().map(this::fold).toList()));
    }
    Optional<Call> several =
        call.type().is(DataType.Kind.BOOLEAN)
            ? firstWithSeveralValues(isRange ? (Call) call.arg(0) : call)
            : Optional.empty();
    return several.isPresent()
        ? matchAny(call, several.get())
        : simplified((Call) call.mapChildren(this::fold));
  }

  /** Expands a test over an attribute's values. It must hold for one, or with {@code <>} all. */
  private Expr matchAny(Call test, Call attribute) {
    List<Expr> outcomes =
        values(attribute).stream()
            .map(value -> assuming(attribute, value).fold(test))
            .distinct()
            .toList();
    return test.is(Builtin.NOT_EQUAL)
        ? simplified(new Call(Builtin.AND, outcomes, DataType.BOOLEAN))
        : asList(outcomes)
            .orElseGet(() -> simplified(new Call(Builtin.OR, outcomes, DataType.BOOLEAN)));
  }

  private ViewerFolding assuming(Call attribute, Literal value) {
    Optional<List<Literal>> assumed = Optional.of(List.of(value));
    return new ViewerFolding(
        asked -> asked.equals(attribute.operator()) ? assumed : answers.apply(asked),
        zone,
        pruning);
  }

  /** Turns equalities on one operand into an IN, which stays fast for thousands of values. */
  private static Optional<Expr> asList(List<Expr> outcomes) {
    List<Expr> operands = new ArrayList<>();
    for (Expr outcome : outcomes) {
      if (Literal.isNull(outcome)) {
        continue;
      }
      if (!(outcome instanceof Call equal && equal.is(Builtin.EQUAL))
          || (!operands.isEmpty() && !operands.get(0).equals(equal.arg(0)))) {
        return Optional.empty();
      }
      operands.addAll(operands.isEmpty() ? equal.children() : List.of(equal.arg(1)));
    }
    if (!operands.isEmpty() && outcomes.stream().anyMatch(Literal::isNull)) {
      operands.add(Literal.nullOf(operands.get(1).type()));
    }
    return operands.isEmpty()
        ? Optional.empty()
        : Optional.of(Calls.of(Builtin.IN, DataType.BOOLEAN, operands));
  }

  /** Finds a multi-valued attribute in a test's operands, but not in nested tests or aggregates. */
  private Optional<Call> firstWithSeveralValues(Call test) {
    for (Expr operand : test.children()) {
      if (operand instanceof Call call && !call.type().is(DataType.Kind.BOOLEAN)) {
        Optional<Call> found =
            values(call).size() > 1 ? Optional.of(call) : firstWithSeveralValues(call);
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  private List<Literal> values(Call call) {
    return call.operator() instanceof Operator.OfViewer question
        ? answers.apply(question).orElse(List.of())
        : List.of();
  }

  private Expr simplified(Call call) {
    if (!call.is(Builtin.CAST) || !isSameTextForAllRows(call.arg(0))) {
      return pruning.apply(Calls.simplify(call));
    }
    return Literal.valueOf(call.arg(0), String.class)
        .map(text -> converted(text, call.type()))
        .orElseGet(() -> Calls.simplify(new Call(Builtin.TRY_CAST, call.children(), call.type())));
  }

  private static boolean isSameTextForAllRows(Expr value) {
    return value.type().is(DataType.Kind.TEXT)
        && !Literal.isNull(value)
        && !value.anyMatch(part -> !(part instanceof Call || part instanceof Literal));
  }

  /** An attribute that is no number or date matches nothing, as an absent one does. */
  private Expr converted(String text, DataType type) {
    try {
      return Casts.ofConstant(text, type, Language.DEFINITION, zone) instanceof Literal value
          ? value
          : Literal.nullOf(type);
    } catch (QuernException malformed) {
      return Literal.nullOf(type);
    }
  }

  private static List<Literal> answer(Identity viewer, Operator.OfViewer question) {
    return switch (question.fact()) {
      case NAME -> List.of(text(viewer.name()));
      case MEMBERSHIP -> List.of(Literal.of(viewer.roles().contains(question.key())));
      case ATTRIBUTE -> viewer.attribute(question.key()).stream().map(ViewerFolding::text).toList();
    };
  }

  private static Literal text(String value) {
    return value.indexOf('\0') < 0 ? Literal.text(value) : Literal.nullOf(DataType.TEXT);
  }

  /** Outside a test, several values read as one text. */
  private static Expr asOneValue(List<Literal> values) {
    if (values.size() <= 1) {
      return values.isEmpty() ? Literal.nullOf(DataType.TEXT) : values.get(0);
    }
    Stream<String> texts = values.stream().flatMap(v -> Literal.valueOf(v, String.class).stream());
    return Literal.text(texts.collect(joining(",")));
  }
}

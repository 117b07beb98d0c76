package dev.quern.rewriter.plan;

import static dev.quern.model.table.DataType.BOOLEAN;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.OperatorGroups;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.Binder;
import dev.quern.rewriter.syntax.Form;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parameter that has no value yet. Its first use gives it a type, if the client has not, and a
 * sample value of that type replaces it wherever it is used.
 */
public final class UnboundParameter {
  /** Samples for text that a function takes only as a constant, such as a unit or a zone. */
  private static final List<String> SAMPLE_TEXTS =
      List.of("day", "UTC", "1 day", "1", "2000-01-01", "YYYY-MM-DD");

  /** The types to try, in order, where no other operand decides the type. */
  private static final List<DataType> GUESSES =
      List.of(DataType.INTEGER, DataType.DOUBLE, DataType.TIMESTAMP, DataType.BOOLEAN);

  /** Lies in mid-month, so that a filter on it needs the finest grain that any date would. */
  private static final LocalDate SAMPLE_DAY = LocalDate.of(2000, 1, 15);

  private DataType type;
  private boolean isArray;

  UnboundParameter(DataType declared) {
    this.type = declared;
  }

  /** Returns a placeholder for each of a statement's parameters, to be typed by its use. */
  public static List<Literal> placeholders(int count) {
    return Stream.generate(() -> new UnboundParameter(DataType.UNKNOWN).placeholder())
        .limit(count)
        .toList();
  }

  /** Returns the operands of a call, with a suitable sample in place of each placeholder. */
  public static List<Expr> withSamples(Form form, List<Expr> operands, Binder binder) {
    if (operands.stream().allMatch(operand -> in(operand) == null)) {
      return operands;
    }
    bind(form, operands, binder);
    return operands.stream().map(operand -> resolve(operand, DataType.TEXT)).toList();
  }

  Literal placeholder() {
    return new Literal(this, DataType.UNKNOWN);
  }

  StatementSignature.Parameter described() {
    return new StatementSignature.Parameter(isOpen() ? DataType.TEXT : type, isArray);
  }

  /** Replaces a placeholder with a sample, of the wanted type unless it already has one. */
  static Expr resolve(Expr value, DataType wanted) {
    UnboundParameter parameter = in(value);
    if (parameter == null) {
      return value;
    }
    parameter.suggest(wanted);
    return sample(parameter.type, "1");
  }

  /** Binds a call, and infers the types of the placeholders among its operands. */
  static Expr bind(Form form, List<Expr> operands, Binder binder) {
    if (operands.stream().allMatch(operand -> in(operand) == null)) {
      return binder.bind(form, operands);
    }
    if (form instanceof Form.InArray inArray) {
      return inArray(inArray, resolve(operands.get(0), DataType.TEXT), operands.get(1));
    }
    QuernException first = null;
    for (List<Expr> attempt : attempts(form, operands)) {
      try {
        Expr bound = binder.bind(form, attempt);
        for (int i = 0; i < operands.size(); i++) {
          resolve(operands.get(i), attempt.get(i).type());
        }
        return bound;
      } catch (QuernException unfit) {
        first = first == null ? unfit : first;
      }
    }
    throw requireNonNull(first);
  }

  private static Expr inArray(Form.InArray form, Expr value, Expr array) {
    UnboundParameter parameter = in(array);
    if (parameter != null) {
      parameter.isArray = true;
      parameter.suggest(form.elements() == null ? value.type() : target(form.elements()));
    }
    return Calls.isNotNull(Casts.toColumn(value));
  }

  /** Returns operand lists to try: first with samples of the implied types, then of others. */
  private static List<List<Expr>> attempts(Form form, List<Expr> operands) {
    List<List<Expr>> attempts = new ArrayList<>();
    for (DataType fallback : MoreLists.concat(List.of(DataType.TEXT), GUESSES)) {
      for (String text : SAMPLE_TEXTS) {
        attempts.add(substituted(operands, text, i -> implied(form, operands, i).orElse(fallback)));
        attempts.add(
            substituted(
                operands,
                text,
                i ->
                    implied(form, operands, i).filter(DataType::isTemporal).isPresent()
                        ? DataType.INTERVAL
                        : implied(form, operands, i).orElse(fallback)));
      }
    }
    // As in substring($1, $2), the first parameter is text and the others are numbers.
    attempts.add(substituted(operands, "1", i -> i == 0 ? DataType.TEXT : DataType.INTEGER));
    return attempts.stream().distinct().toList();
  }

  private static List<Expr> substituted(
      List<Expr> operands, String text, IntFunction<DataType> guess) {
    List<Expr> samples = new ArrayList<>(operands);
    for (int i = 0; i < samples.size(); i++) {
      UnboundParameter parameter = in(operands.get(i));
      if (parameter != null) {
        samples.set(i, sample(parameter.isOpen() ? guess.apply(i) : parameter.type, text));
      }
    }
    return samples;
  }

  private static Optional<DataType> implied(Form form, List<Expr> operands, int index) {
    if (form instanceof Form.Cast cast) {
      return Optional.of(target(cast));
    } else if (form instanceof Form.Condition) {
      return Optional.of(DataType.BOOLEAN);
    }
    String name = form instanceof Form.Scalar scalar ? scalar.name() : "";
    IntPredicate isResult = i -> i % 2 == 1 || i == operands.size() - 1;
    if (Set.of("AND", "OR", "NOT").contains(name)
        || (name.equals("CASE") && !isResult.test(index))) {
      return Optional.of(DataType.BOOLEAN);
    }
    return IntStream.range(0, operands.size())
        .filter(i -> name.equals("CASE") ? isResult.test(i) : OperatorGroups.unifiesOperands(name))
        .mapToObj(operands::get)
        .map(
            operand -> {
              UnboundParameter parameter = in(operand);
              return parameter == null ? operand.type() : parameter.type;
            })
        .filter(type -> !type.is(DataType.Kind.UNKNOWN))
        .findFirst()
        .map(
            type ->
                !type.is(DataType.Kind.INTERVAL)
                    ? type
                    : name.equals("*") ? DataType.DOUBLE : DataType.TIMESTAMP);
  }

  private static DataType target(Form.Cast cast) {
    return requireNonNullElse(cast.type(), DataType.decimal(DataType.MAX_PRECISION, 0));
  }

  private static Expr sample(DataType type, String text) {
    return switch (type.kind()) {
      case BOOLEAN -> Literal.TRUE;
      case INTEGER, BIGINT -> new Literal(1L, type);
      case DECIMAL -> Literal.of(BigDecimal.ONE);
      case DOUBLE -> new Literal(1.0, type);
      case DATE -> new Literal(SAMPLE_DAY, type);
      case TIMESTAMP -> new Literal(SAMPLE_DAY.atStartOfDay(), type);
      case TIMESTAMPTZ -> new Literal(SAMPLE_DAY.atStartOfDay(ZoneOffset.UTC).toInstant(), type);
      case INTERVAL ->
          Casts.explicit(
              Literal.untyped("1 day"),
              type,
              SqlEnvironment.ofQuery(ZoneOffset.UTC, Instant.EPOCH));
      default -> Literal.untyped(type.origin().labels().stream().findFirst().orElse(text));
    };
  }

  private static @Nullable UnboundParameter in(Expr value) {
    return value instanceof Literal literal && literal.value() instanceof UnboundParameter parameter
        ? parameter
        : null;
  }

  private boolean isOpen() {
    return type.is(DataType.Kind.UNKNOWN);
  }

  private void suggest(DataType wanted) {
    if (isOpen()) {
      type = wanted;
    }
  }
}

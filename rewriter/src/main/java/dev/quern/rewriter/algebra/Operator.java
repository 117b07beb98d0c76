package dev.quern.rewriter.algebra;

import dev.quern.model.table.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a {@link Call} does. It means the same on every engine. */
public sealed interface Operator
    permits Builtin,
        Operator.Truncate,
        Operator.Extract,
        Operator.Nested,
        Operator.Portable,
        Operator.Native,
        Operator.OfViewer,
        Operator.Parameter,
        Operator.Deferred,
        Operator.Refusal {
  default boolean isRandom() {
    return false;
  }

  /** Truncates a date or a time stamp without zone to a unit, and keeps its type. */
  record Truncate(DateUnit unit) implements Operator {}

  /** Extracts a whole-number part of a date or of a time stamp without zone. */
  record Extract(DatePart part) implements Operator {}

  /** Reads a struct, an array or a map, and gives NULL for what is not there. Names are stored. */
  enum Nested implements Operator {
    /** Takes a struct, then the field's name as a constant. */
    FIELD,
    /** Takes an array, then a position counted from 1, or from -1 at the end. */
    ELEMENT,
    /** Takes a map, then a key. */
    VALUE,
    /** Takes an array or a map. */
    SIZE
  }

  /** One of the warehouse's own functions, and so the one operator that is not portable. */
  record Native(String name, boolean isRandom) implements Operator {
    @Override
    public String toString() {
      return "engine." + name;
    }
  }

  /** A fact about the viewer, which is folded to a constant before any engine sees it. */
  record OfViewer(Fact fact, String key) implements Operator {
    /** What is asked. The operator's {@code key} names the role or the attribute. */
    public enum Fact {
      NAME,
      MEMBERSHIP,
      ATTRIBUTE
    }
  }

  /** A parameter of the view, by its name in lower case. Planning puts a constant in its place. */
  record Parameter(String name) implements Operator {}

  /**
   * A call whose meaning depends on the values of parameters, and is bound once they have them.
   *
   * @param what says all that the binding does, since only it is compared
   */
  record Deferred(String what, Function<List<Expr>, Expr> binding) implements Operator {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Deferred deferred && what.equals(deferred.what);
    }

    @Override
    public int hashCode() {
      return what.hashCode();
    }

    @Override
    public String toString() {
      return what;
    }
  }

  /**
   * Stands for a value that has no clear meaning. A query that needs it fails with the reason.
   *
   * @param quotesDefinition whether the reason may name more than the catalog shows
   */
  record Refusal(String reason, boolean quotesDefinition) implements Operator {
    public static Expr of(String reason, DataType type, Expr... refused) {
      return new Call(new Refusal(reason, true), List.of(refused), type);
    }

    /** Returns a refusal whose reason any viewer may read. */
    public static Expr plain(String reason, DataType type) {
      return new Call(new Refusal(reason, false), List.of(), type);
    }

    /** Returns the reason of the first refusal in the expressions. */
    public static Optional<String> firstIn(List<Expr> exprs) {
      return first(exprs).map(Refusal::reason);
    }

    public static Optional<Refusal> first(List<Expr> exprs) {
      for (Expr expr : exprs) {
        Optional<Refusal> found =
            expr instanceof Call call && call.operator() instanceof Refusal refusal
                ? Optional.of(refusal)
                : first(expr.children());
        if (found.isPresent()) {
          return found;
        }
      }
      return Optional.empty();
    }
  }

  /** An entry of the function table. Each dialect has its own SQL template for it. */
  record Portable(String signature, boolean isRandom) implements Operator {
    public String name() {
      return signature.substring(0, signature.indexOf('('));
    }
  }
}

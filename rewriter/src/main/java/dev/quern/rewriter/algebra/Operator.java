package dev.quern.rewriter.algebra;

/** What a {@link Call} does. It means the same on every engine. */
public sealed interface Operator
    permits Builtin,
        Operator.Truncate,
        Operator.Extract,
        Operator.Nested,
        Operator.Portable,
        Operator.Native,
        Operator.OfViewer {
  default boolean isRandom() {
    return false;
  }

  /** The start of the unit that holds a date or a time stamp without zone, in the same type. */
  record Truncate(DateUnit unit) implements Operator {}

  /** A whole-number part of a date or of a time stamp without zone. */
  record Extract(DatePart part) implements Operator {}

  /** Reads a struct, an array or a map, and gives NULL for what is not there. Names are stored. */
  enum Nested implements Operator {
    /** A struct, then the field's name as a constant. */
    FIELD,
    /** An array, then a place counted from 1, or from -1 at the end. */
    ELEMENT,
    /** A map, then a key. */
    VALUE,
    /** Of an array or a map. */
    SIZE
  }

  /** One of the warehouse's own functions, and so the one operator that is not portable. */
  record Native(String name, boolean isRandom) implements Operator {
    @Override
    public String toString() {
      return "engine." + name;
    }
  }

  /** A fact about whoever asks, which a definition does not know yet. No engine sees one. */
  record OfViewer(Fact fact, String key) implements Operator {
    /** {@code key} names the role or the attribute. */
    public enum Fact {
      NAME,
      MEMBERSHIP,
      ATTRIBUTE
    }
  }

  /** An entry of the function table. Each dialect has its own spelling of it. */
  record Portable(String signature, boolean isRandom) implements Operator {
    public String name() {
      return signature.substring(0, signature.indexOf('('));
    }
  }
}

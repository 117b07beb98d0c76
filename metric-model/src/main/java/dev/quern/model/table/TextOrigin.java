package dev.quern.model.table;

import java.util.List;

/**
 * The type that text has in its source. Engines hold and compare it as plain text, so this only
 * decides how an expression over it is compiled.
 *
 * @param size the length of a {@code char(n)} that is held without its padding, or else zero
 * @param labels an enum's labels, in their order
 */
public record TextOrigin(Type type, int size, List<String> labels) {
  public static final TextOrigin TEXT = new TextOrigin(Type.TEXT, 0, List.of());
  public static final TextOrigin VARCHAR = new TextOrigin(Type.VARCHAR, 0, List.of());
  public static final TextOrigin UUID = new TextOrigin(Type.UUID, 0, List.of());

  /** The types that are read as text. */
  public enum Type {
    TEXT,
    VARCHAR,
    CHAR,
    UUID,
    ENUM
  }

  /** Returns the origin for a declared {@code char} type, with or without a size. */
  public static TextOrigin ofChar(String declared) {
    String size = declared.replaceAll("\\D", "");
    return new TextOrigin(Type.CHAR, size.isEmpty() ? 0 : Integer.parseInt(size), List.of());
  }

  public static TextOrigin ofEnum(List<String> labels) {
    return labels.isEmpty() ? TEXT : new TextOrigin(Type.ENUM, 0, List.copyOf(labels));
  }

  public boolean is(Type other) {
    return type == other;
  }

  public TextOrigin unsized() {
    return new TextOrigin(type, 0, labels);
  }

  /** Returns the origin of a value from either, as in a CASE. The first string type wins. */
  public TextOrigin or(TextOrigin other) {
    if (equals(other)) {
      return this;
    }
    return is(Type.UUID) || is(Type.ENUM) ? TEXT : unsized();
  }
}

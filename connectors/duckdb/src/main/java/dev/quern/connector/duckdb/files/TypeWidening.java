package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.files.FileColumn.Origin;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import dev.quern.model.table.NestedType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds a type that holds both types that a column has in two files. */
final class TypeWidening {
  private static final int DOUBLE_DIGITS = 15;
  private static final int COMPACT_DECIMAL_DIGITS = 18;

  private TypeWidening() {}

  /** Returns the merged column under its first name, or empty if no type holds both exactly. */
  static Optional<FileColumn> merge(FileColumn first, FileColumn second) {
    if (second.isAllNull() && !first.type().is(Kind.UNKNOWN)) {
      return Optional.of(first);
    }
    if (first.isAllNull() || holdsBytesOf(second, first)) {
      return Optional.of(second.named(first.name()));
    }
    if (first.isOpaque() || second.isOpaque()) {
      boolean alike =
          first.type().equals(second.type()) && first.engineType().equals(second.engineType());
      return alike || holdsBytesOf(first, second) ? Optional.of(first) : Optional.empty();
    }
    Origin origin = first.origin() == second.origin() ? first.origin() : Origin.DECLARED;
    return widen(first, second)
        .or(() -> widen(second, first))
        .or(() -> mergeNested(first.type(), second.type()))
        .map(type -> FileColumn.of(first.name(), type, origin));
  }

  /** Widens an inferred type, so that a new file with larger values does not change it. */
  static DataType withHeadroom(DataType type) {
    boolean isCompact = type.precision() <= COMPACT_DECIMAL_DIGITS;
    return switch (type.kind()) {
      case INTEGER -> DataType.BIGINT;
      case DECIMAL ->
          DataType.decimal(
              isCompact ? COMPACT_DECIMAL_DIGITS : DataType.MAX_PRECISION, type.scale());
      default -> type;
    };
  }

  private static boolean holdsBytesOf(FileColumn binary, FileColumn text) {
    return binary.engineType().equals(StoredValue.BINARY) && text.origin() == Origin.BYTES;
  }

  /** A member whose types conflict becomes opaque, so that the others can still be read. */
  private static Optional<DataType> mergeNested(DataType first, DataType second) {
    NestedType known = NestedType.of(first).orElse(null);
    NestedType added = NestedType.of(second).orElse(null);
    if (known == null || added == null || known.form() != added.form()) {
      return Optional.empty();
    }
    Map<String, FileColumn> members = new LinkedHashMap<>();
    for (NestedType nesting : List.of(known, added)) {
      for (Column member : nesting.members()) {
        FileColumn field = FileColumn.of(member.name(), member.type(), Origin.DECLARED);
        members.merge(
            field.key(),
            field,
            (one, other) ->
                merge(one, other).orElse(FileColumn.of(one.name(), DataType.OTHER, one.origin())));
      }
    }
    return Optional.of(
        new NestedType(known.form(), members.values().stream().map(FileColumn::column).toList())
            .type());
  }

  private static Optional<DataType> widen(FileColumn narrow, FileColumn wide) {
    DataType from = narrow.type();
    DataType to = wide.type();
    if (from.isExactNumber() && to.is(Kind.DECIMAL)) {
      int scale = Math.max(from.scale(), to.scale());
      int precision = Math.max(from.wholeDigits(), to.wholeDigits()) + scale;
      return precision <= DataType.MAX_PRECISION
          ? Optional.of(DataType.decimal(precision, scale))
          : Optional.empty();
    }
    boolean fits =
        switch (to.kind()) {
          case BIGINT -> from.isInteger();
          // A bigint that a double cannot hold fails as it is read.
          case DOUBLE ->
              from.isInteger() || (from.isExactNumber() && from.precision() <= DOUBLE_DIGITS);
          case TIMESTAMP -> from.is(Kind.DATE);
          // Codes may happen to be all digits in one file. Text among amounts or dates is a fault.
          case TEXT ->
              narrow.origin() == Origin.INFERRED && from.isExactNumber() && from.scale() == 0;
          default -> false;
        };
    return fits || from.equals(to) ? Optional.of(to) : Optional.empty();
  }
}

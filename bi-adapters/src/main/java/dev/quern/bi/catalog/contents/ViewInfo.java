package dev.quern.bi.catalog.contents;

import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A metric view, with its columns in the order of {@code SELECT *}. */
public record ViewInfo(
    String name, @Nullable String comment, List<Field> fields, List<Parameter> parameters) {

  /** A value that queries give to the view. One with no default must be given. */
  public record Parameter(String name, PgType type, @Nullable String defaultValue) {}

  /** A dimension or a measure. */
  public record Field(
      ResultColumn column,
      boolean isMeasure,
      @Nullable String displayName,
      @Nullable String comment) {}
}

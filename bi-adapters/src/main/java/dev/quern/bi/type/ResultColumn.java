package dev.quern.bi.type;

import dev.quern.model.table.DataType;

/** A column of a result. {@code modifier} is PostgreSQL's typmod, or -1. */
public record ResultColumn(String name, PgType type, int modifier) {
  public ResultColumn(String name, PgType type) {
    this(name, type, -1);
  }

  public static ResultColumn of(String name, DataType type) {
    int modifier =
        type.is(DataType.Kind.DECIMAL) && !type.isUnsized()
            ? (type.precision() << 16 | type.scale()) + 4
            : -1;
    return new ResultColumn(name, PgType.of(type), modifier);
  }
}

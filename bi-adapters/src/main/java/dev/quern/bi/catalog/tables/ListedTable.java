package dev.quern.bi.catalog.tables;

import dev.quern.bi.catalog.contents.ViewInfo;
import dev.quern.bi.type.ResultColumn;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A metric view or a table of the catalog, as the catalog describes it. */
record ListedTable(
    int oid, String schema, String name, @Nullable String comment, List<Attribute> attributes) {
  static final String PUBLIC = "public";

  /** {@code number} starts at 1, and {@code modifier} is PostgreSQL's typmod. */
  record Attribute(
      int number, String name, SystemType type, int modifier, @Nullable String comment) {}

  static ListedTable of(SystemTable relation) {
    List<Attribute> attributes = new ArrayList<>();
    for (var column : relation.columns().entrySet()) {
      attributes.add(
          new Attribute(attributes.size() + 1, column.getKey(), column.getValue(), -1, null));
    }
    return new ListedTable(relation.oid(), relation.schema(), relation.name(), null, attributes);
  }

  static ListedTable of(int oid, ViewInfo view) {
    List<Attribute> attributes = new ArrayList<>();
    for (ViewInfo.Field field : view.fields()) {
      ResultColumn column = field.column();
      SystemType type = SystemType.of(column.type());
      int number = attributes.size() + 1;
      attributes.add(new Attribute(number, column.name(), type, column.modifier(), comment(field)));
    }
    return new ListedTable(oid, PUBLIC, view.name(), view.comment(), attributes);
  }

  boolean isView() {
    return schema.equals(PUBLIC);
  }

  /** Returns the name as {@code regclass} prints it. */
  String printedName() {
    boolean isOnPath = isView() || schema.equals(SystemTable.PG_CATALOG);
    return (isOnPath ? "" : schema + ".") + PgQuoting.nameIfNeeded(name);
  }

  /** The comment is the one thing about a column, besides its type, that every tool shows. */
  private static @Nullable String comment(ViewInfo.Field field) {
    if (!field.isMeasure()) {
      return field.comment();
    }
    return field.comment() == null ? "Measure" : "Measure: " + field.comment();
  }
}

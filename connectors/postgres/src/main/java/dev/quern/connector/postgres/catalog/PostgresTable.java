package dev.quern.connector.postgres.catalog;

import static java.util.stream.Collectors.joining;

import dev.quern.model.table.Column;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;

/** A table or view of the database, and the columns of it that this login may read. */
public record PostgresTable(long oid, String qualifiedName, List<PortableColumn> readable) {
  public List<Column> columns() {
    return readable.stream().map(PortableColumn::column).toList();
  }

  public String relation() {
    return relationOver(qualifiedName);
  }

  /** Returns a FROM item like {@link #relation()}, over other rows with the same columns. */
  public String relationOver(String fromItem) {
    return readable.stream()
        .map(each -> each.sql() + " AS " + Sql.name(each.column().name()))
        .collect(joining(", ", "(SELECT ", " FROM " + fromItem + ")"));
  }
}

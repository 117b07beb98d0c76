package dev.quern.server.demo;

import com.google.common.collect.Iterators;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Generates the rows of one TPC-H table.
 *
 * @param slices how many pieces of about equal work the table is generated in
 */
record TpchSource<E extends TpchEntity>(TpchTable<E> table, int slices, Rows<E> rows) {
  static final TpchSource<?> LINES =
      new TpchSource<>(TpchTable.LINE_ITEM, 500, LineItemGenerator::new);

  /** The tables that the example reads. */
  static final List<TpchSource<?>> ALL =
      List.of(
          LINES,
          new TpchSource<>(TpchTable.ORDERS, 100, OrderGenerator::new),
          new TpchSource<>(TpchTable.PART, 20, PartGenerator::new),
          new TpchSource<>(TpchTable.CUSTOMER, 10, CustomerGenerator::new),
          new TpchSource<>(TpchTable.SUPPLIER, 1, SupplierGenerator::new),
          new TpchSource<>(
              TpchTable.NATION, 1, (s, n, of, words, text) -> new NationGenerator(words, text)),
          new TpchSource<>(
              TpchTable.REGION, 1, (s, n, of, words, text) -> new RegionGenerator(words, text)));

  /** A generator's constructor. {@link TpchTable}'s own shortcut insists on a 300 MB text pool. */
  interface Rows<E> {
    Iterable<E> of(double scale, int slice, int slices, Distributions words, TextPool text);
  }

  String name() {
    return table.getTableName();
  }

  List<Column> columns() {
    return generated().stream()
        .map(column -> new Column(column.getColumnName(), type(column)))
        .toList();
  }

  /** Generates the rows of one slice, counted from 1. */
  Iterator<@Nullable Object[]> slice(double scale, int slice, TextPool text) {
    List<TpchColumn<E>> columns = generated();
    return Iterators.transform(
        rows.of(scale, slice, slices, Distributions.getDefaultDistributions(), text).iterator(),
        row -> {
          Object[] values = new Object[columns.size()];
          Arrays.setAll(values, i -> value(columns.get(i), row));
          return values;
        });
  }

  private Object value(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(row);
      case INTEGER -> (long) column.getInteger(row);
      case DATE -> LocalDate.ofEpochDay(column.getDate(row));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
      case VARCHAR -> column.getString(row);
    };
  }

  /** Returns all columns but the random comments, which no tile reads and are slow to write. */
  private List<TpchColumn<E>> generated() {
    return table.getColumns().stream()
        .filter(c -> !c.getColumnName().endsWith("_comment"))
        .toList();
  }

  /** The generator's doubles are whole cents, which the standard stores as decimals. */
  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataType.BIGINT;
      case INTEGER -> DataType.INTEGER;
      case DATE -> DataType.DATE;
      case DOUBLE -> DataType.decimal(15, 2);
      case VARCHAR -> DataType.TEXT;
    };
  }
}

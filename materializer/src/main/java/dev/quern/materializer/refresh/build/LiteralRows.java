package dev.quern.materializer.refresh.build;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import java.util.ArrayList;
import java.util.List;

/** Reads a small result as constants, which a later statement can compare with. */
public final class LiteralRows {
  private LiteralRows() {}

  public static List<List<Literal>> read(Session session, String sql, List<DataType> types) {
    List<List<Literal>> all = new ArrayList<>();

    try (Rows rows = session.query(sql, types)) {
      for (var row = rows.next(); row != null; row = rows.next()) {
        List<Literal> values = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
          values.add(new Literal(row[i], types.get(i)));
        }
        all.add(values);
      }
    }
    return all;
  }
}

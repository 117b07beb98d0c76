package dev.quern.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** TPC-H as Parquet files, with one file of order lines for each month. */
final class FileSources implements TpchSources {
  static final int MONTHS = 84;

  private final Tpch tpch;
  private final Path data;
  private final List<Path> loads = new ArrayList<>();
  private int written;

  FileSources(Tpch tpch) throws IOException {
    this.tpch = tpch;
    this.data = Tpch.scratch("files");
    Files.createDirectories(data.resolve("lineitem"));
    for (String table : List.of("orders", "nation")) {
      Files.createSymbolicLink(data.resolve(table), tpch.dir().resolve(table));
    }
    Path byMonth = data.resolve("_months");
    Tpch.run(
        "COPY (SELECT *, date_diff('month', DATE '1992-01-01', l_shipdate) AS m FROM %s) TO %s (FORMAT parquet, PARTITION_BY m)"
            .formatted(tpch.table("lineitem"), Tpch.quote(byMonth)));
    for (int month = 0; month < MONTHS; month++) {
      Path folder = byMonth.resolve("m=" + month);
      String rows =
          Files.exists(folder) ? Tpch.quote(folder.resolve("*.parquet")) : tpch.table("lineitem");
      write(
          month(month),
          "FROM read_parquet(%s, hive_partitioning = false) WHERE %s"
              .formatted(rows, Files.exists(folder)));
    }
    write(data.resolve("customer.parquet"), "FROM " + tpch.table("customer"));
  }

  @Override
  public String attachTo(Path project) throws IOException {
    Files.createSymbolicLink(project.resolve("data"), data);
    return "";
  }

  @Override
  public Map<String, IntConsumer> changes() {
    Map<String, IntConsumer> changes = new LinkedHashMap<>();
    changes.put("6,000 new lines of the latest orders", round -> addLatestLines(round));
    changes.put("6,000 new lines of scattered orders", round -> addLines(NEW_LINES));
    changes.put("One month rewritten, of 84", round -> rewriteMonths(20 + round, 1));
    changes.put("100 customers move", round -> moveCustomers(100));
    return changes;
  }

  private void addLatestLines(int round) {
    load(
        "FROM %s ORDER BY l_orderkey DESC LIMIT %d OFFSET %d"
            .formatted(tpch.table("lineitem"), NEW_LINES, round * NEW_LINES));
  }

  /**
   * Adds copies of lines from all over the table, so that their orders and months are scattered.
   */
  void addLines(long count) {
    load(
        "FROM %s USING SAMPLE reservoir(%d ROWS) REPEATABLE (%d)"
            .formatted(tpch.table("lineitem"), count, written));
  }

  private void load(String query) {
    Path file = data.resolve("lineitem/load-" + written + ".parquet");
    loads.add(file);
    write(file, query);
  }

  @Override
  public void reset() throws IOException {
    for (Path file : loads) {
      Files.delete(file);
    }
    loads.clear();
  }

  void rewriteMonths(int first, int count) {
    for (int i = 0; i < count; i++) {
      Path file = month((first + i) % MONTHS);
      write(
          file,
          "SELECT * REPLACE (CAST(l_quantity + 1 AS DECIMAL(15, 2)) AS l_quantity) FROM "
              + Tpch.quote(file));
    }
  }

  void moveCustomers(long count) {
    Path file = data.resolve("customer.parquet");
    write(
        file,
        "SELECT * REPLACE (IF(row_number() OVER (ORDER BY hash(c_custkey + %d)) <= %d, (c_nationkey + 1) %% 25, c_nationkey) AS c_nationkey) FROM %s ORDER BY c_custkey"
            .formatted(written * 1_000_000_000L, count, Tpch.quote(file)));
  }

  private Path month(int month) {
    return data.resolve("lineitem/month-" + month + ".parquet");
  }

  private void write(Path file, String query) {
    Path partial = file.resolveSibling(".partial-" + written++);
    Tpch.run("COPY (" + query + ") TO " + Tpch.quote(partial) + " (FORMAT parquet)");
    try {
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {}
}

package dev.quern.bench;

import static com.google.common.base.Preconditions.checkState;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.server.boot.OpenProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;

/** A project with one rollup over three joins, at default settings but for manual refresh. */
final class RefreshProject implements AutoCloseable {
  private static final String VIEW =
      """
      source: lineitem
      joins:
        - name: orders
          source: orders
          on: source.l_orderkey = orders.o_orderkey
          joins:
            - name: customer
              source: customer
              on: orders.o_custkey = customer.c_custkey
              joins: [{name: nation, source: nation, on: customer.c_nationkey = nation.n_nationkey}]
      dimensions:
        - {name: month, expr: "DATE_TRUNC('MONTH', l_shipdate)"}
        - {name: segment, expr: orders.customer.c_mktsegment}
        - {name: nation, expr: orders.customer.nation.n_name}
      measures:
        - {name: revenue, expr: SUM(l_extendedprice * (1 - l_discount))}
        - {name: units, expr: SUM(l_quantity)}
        - {name: mean_price, expr: AVG(l_extendedprice)}
      materialization:
        materialized_views:
          - {name: monthly, dimensions: [month, segment, nation], measures: [revenue, units, mean_price]}
      """;

  private final OpenProject project;

  /** A run and the time from asking for it to its end. */
  record Timed(RefreshRun run, double millis) {}

  RefreshProject(String name, TpchSources sources) throws IOException {
    Path dir = Tpch.scratch(name);
    Files.writeString(
        dir.resolve("quern.yaml"),
        "refresh: manual\nadvisor: {mode: off}\n" + sources.attachTo(dir));
    Files.writeString(Files.createDirectories(dir.resolve("views")).resolve("sales.yaml"), VIEW);
    project = QuernServer.inProcess(dir, Clock.systemUTC());
    refresh(RefreshRequest.FULL);
  }

  Timed refresh(RefreshRequest request) {
    long start = System.nanoTime();
    RefreshRun run = project.materializer().refresh().refresh("sales", request).get(0);
    double millis = (System.nanoTime() - start) / 1e6;
    checkState(run.failure() == null, run);
    return new Timed(run, millis);
  }

  void requireEqualToSource() {
    Verdict verdict = project.materializer().refresh().verify("sales").get(0);
    checkState(verdict.outcome() == Verdict.Outcome.EQUAL, verdict);
  }

  @Override
  public void close() {
    project.close();
  }
}

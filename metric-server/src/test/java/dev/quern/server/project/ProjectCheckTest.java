package dev.quern.server.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.server.Shop;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectCheckTest {
  @Test
  void namesAMisspeltAggregate(@TempDir Path dir) {
    Shop.in(dir).write("views/a.yaml", "source: orders\nmeasures: [{name: m, expr: SUMM(amount)}]");

    assertThat(ProjectCheck.compile(dir).faults().get(0).message()).contains("did you mean 'sum'");
  }

  @Test
  void blamesCausesAndNotWhatRestsOnThem(@TempDir Path dir) {
    Shop.in(dir)
        .write(
            "views/a.yaml",
            """
        source: orders
        joins:
          - {name: lost, source: nowhere, using: id}
          - {name: loose, source: orders}
        dimensons:
          - {name: when, exp: day}
          - {name: blank}
          - {name: far, expr: a_column_of_lost || loose.channel}
          - expr: source.* EXCEPT (nothing)
        measures:
          - {name: m, expr: [1]}
          - {name: twice, expr: MEASURE(m) * 2, window: [{order: when, range: current}]}
          - {name: typo, expr: SUM(amont)}
        materialization:
          materialized_views: [{name: r, dimensions: [when, blank, far, channel], measures: [m, twice]}]
        """);

    assertThat(ProjectCheck.compile(dir).faults())
        .extracting(fault -> fault.location().line())
        .containsExactly(3, 4, 5, 6, 7, 9, 11, 13);
  }

  @Test
  void doesNotTakeAnUnreadableViewForAMissingTable(@TempDir Path dir) {
    Shop shop = Shop.in(dir);
    shop.write("views/outer.yaml", "source: shop\nmeasures:\n  - expr: source.* EXCEPT (sold)\n");
    assertThat(ProjectCheck.compile(dir).faults()).isEmpty();

    shop.write("views/shop.yaml", "source: [");

    assertThat(ProjectCheck.compile(dir).faults().get(0).message())
        .contains("built on view 'shop'");
  }

  @Test
  void listsFaultsOfFilesAndOfExpressionsInOrderAndWritesNothing(@TempDir Path dir) {
    Shop shop = Shop.in(dir);
    assertThat(ProjectCheck.compile(dir).faults()).isEmpty();

    shop.write("quern.yaml", "max_staleness: soon\n");
    shop.write(
        "views/a.yaml", "source: orders\nmeasures: [{name: m, expr: SUM(amont)}]\ncoment: x\n");

    assertThat(ProjectCheck.compile(dir).faults())
        .extracting(fault -> fault.location().toString())
        .containsExactly("quern.yaml:1", "views/a.yaml:2", "views/a.yaml:3");
    assertThat(dir.resolve(".quern")).doesNotExist();
  }
}

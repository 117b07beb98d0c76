package dev.quern.server.query;

import static dev.quern.server.Company.ADMIN;
import static dev.quern.server.Company.cells;
import static dev.quern.server.Company.sums;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.rewriter.routing.Route;
import dev.quern.server.Company;
import dev.quern.server.Company.Sale;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Views with parameters get rollups, and none of those answers for another value than it holds. */
@Timeout(120)
class ParameterAccelerationTest {
  private static final String TUNED =
      """
      source: data_orders
      parameters:
        - {name: outlet, data_type: string}
        - {name: threshold, data_type: int, default: 50}
        - {name: reach, data_type: int, default: 0}
      filter: channel = outlet
      joins:
        - {name: customer, source: customers, on: customer.id BETWEEN customer_id AND customer_id + reach}
        - {name: twin, source: "SELECT least(id, 6 - reach) AS id, region FROM customers", on: twin.id = customer_id}
      dimensions:
        - {name: channel, expr: source.channel}
        - {name: size, expr: CASE WHEN amount > threshold THEN 'large' ELSE 'small' END}
        - {name: region, expr: customer.region}
        - {name: twin_region, expr: twin.region}
      measures:
        - {name: sold, expr: SUM(amount)}
        - {name: large, expr: SUM(amount) FILTER (WHERE amount > threshold)}
      """;

  private Company company;

  @BeforeEach
  void open(@TempDir Path dir) {
    company = new Company(dir, Map.of("views/tuned.yaml", TUNED));
  }

  @AfterEach
  void close() {
    company.close();
  }

  @Test
  void oneRollupServesEveryValueOfAFilter() {
    learn("SELECT channel, MEASURE(sold) FROM tuned('web') GROUP BY 1");

    Answer other = ask("SELECT channel, MEASURE(sold) FROM tuned('shop') GROUP BY 1");
    assertThat(cells(other)).isEqualTo(sold("shop", -1, Sale::channel));
    assertThat(kind(other)).isNotEqualTo(Route.Kind.BASE);
  }

  @Test
  void aRollupOfAMeasureForOneValueServesNoOther() {
    String sql = "SELECT channel, MEASURE(large) FROM tuned('web', %d) GROUP BY 1";
    learn(sql.formatted(70));

    Answer hot = ask(sql.formatted(70));
    assertThat(cells(hot)).isEqualTo(sold("web", 70, Sale::channel));
    assertThat(kind(hot)).isNotEqualTo(Route.Kind.BASE);
    assertThat(cells(ask(sql.formatted(71)))).isEqualTo(sold("web", 71, Sale::channel));
  }

  @Test
  void aRollupOfADimensionForOneValueServesNoOther() {
    String sql = "SELECT size, MEASURE(sold) FROM tuned('web', %d) GROUP BY 1";
    learn(sql.formatted(70));
    company.restart();

    assertThat(kind(ask(sql.formatted(70)))).isNotEqualTo(Route.Kind.BASE);
    for (int threshold : new int[] {70, 20}) {
      assertThat(cells(ask(sql.formatted(threshold))))
          .isEqualTo(sold("web", -1, sale -> sale.amount() > threshold ? "large" : "small"));
    }
  }

  @Test
  void aJoinIsCheckedForEachValueAndNeverStored() {
    for (String region : new String[] {"region", "twin_region"}) {
      String sql = "SELECT " + region + ", MEASURE(sold) FROM tuned('web', reach => %d) GROUP BY 1";
      for (int i = 0; i < 4; i++) {
        assertThat(cells(ask(sql.formatted(0)))).isEqualTo(sold("web", -1, Sale::region));
      }
      assertThat(company.project().materializer().advisor().advise().created()).isEmpty();
      assertThatThrownBy(() -> ask(sql.formatted(1))).hasMessageContaining("many_to_one");
    }
  }

  private void learn(String sql) {
    for (int i = 0; i < 4; i++) {
      assertThat(kind(ask(sql))).isEqualTo(Route.Kind.BASE);
    }
    assertThat(company.project().materializer().advisor().advise().created()).isNotEmpty();
    company.append(10);
    company.project().materializer().refresh().refresh("tuned", RefreshRequest.AUTO);
  }

  private Map<String, String> sold(String channel, int above, Function<Sale, Object> group) {
    return sums(
        company.orders.stream()
            .filter(sale -> sale.channel().equals(channel) && sale.amount() > above),
        group);
  }

  private Answer ask(String sql) {
    return company.ask(ADMIN, sql);
  }

  private static Route.Kind kind(Answer answer) {
    return answer.header().routes().get(0).route().kind();
  }
}

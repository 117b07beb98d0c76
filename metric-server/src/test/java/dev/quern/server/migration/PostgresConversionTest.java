package dev.quern.server.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.migration.conversion.Conversion;
import dev.quern.migration.conversion.DraftedView;
import dev.quern.testing.Engine;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engine")
class PostgresConversionTest extends RemoteConversionContract {
  PostgresConversionTest() {
    super(Engine.POSTGRES);
  }

  @Test
  void convertsSumsAndAveragesOfANumericOfNoStatedSize() throws Exception {
    execute(
        List.of(
            "CREATE TABLE sales AS SELECT n % 2 AS k, n / 7.0 AS share FROM generate_series(1, 9) n"));
    String script =
        "CREATE TABLE shares AS SELECT k, sum(coalesce(share, 0.5)) AS total, avg(share) AS mean FROM sales GROUP BY 1;";
    execute(statements(script));
    Conversion.Result result =
        new ProjectDrafts(dir)
            .convert(List.of(Files.writeString(scratch.resolve("old.sql"), script)));
    assertThat(verified(result)).isEqualTo(1);
  }

  @Test
  void convertsWhatOnlyPostgresWrites() throws Exception {
    execute(
        List.of(
            "CREATE TABLE sales AS SELECT DATE '2024-01-05' AS sold, 0.30::numeric(9, 2) AS price, 'a'::text AS label"));
    String script =
        """
        SELECT to_char(sold, 'YYYY-MM') AS month, count(*) AS n INTO monthly FROM sales GROUP BY 1;
        CREATE TABLE bands AS SELECT floor(price / 0.1) AS band, max(label) AS last FROM sales GROUP BY 1;
        """;
    execute(statements(script));

    Conversion.Result result =
        new ProjectDrafts(dir)
            .convert(List.of(Files.writeString(scratch.resolve("old.sql"), script)));

    assertThat(verified(result)).isEqualTo(2);
    assertThat(result.views().get(0).replacements())
        .filteredOn(it -> it.notes().toString().contains("collation"))
        .extracting(DraftedView.Replacement::rollup)
        .containsExactly("bands");
  }
}

package dev.quern.server.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.migration.conversion.DraftedView;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class EmbeddedConversionTest extends ConversionContract {
  @Override
  void execute(List<String> scripts) throws Exception {
    Files.writeString(dir.resolve("quern.yaml"), "refresh: manual\n");
    Path data = Files.createDirectories(dir.resolve("data"));
    try (Connection duck =
            DriverManager.getConnection("jdbc:duckdb:" + scratch.resolve("old.duckdb"));
        Statement statement = duck.createStatement()) {
      for (String sql : scripts) {
        statement.execute(sql);
      }
      statement.execute("EXPORT DATABASE '" + data + "' (FORMAT parquet)");
    }
  }

  @Test
  void prefersAKeyThatIsUniqueWithoutTheFilter() throws Exception {
    execute(
        List.of(
            "CREATE TABLE orders AS FROM (VALUES (1, 'a'), (2, 'b')) t (id, kind)",
            "CREATE TABLE lines AS FROM (VALUES (1, 'air'), (1, 'sea')) t (order_id, way)"));
    String sql =
        "SELECT count(kind) AS n FROM orders JOIN lines ON id = order_id WHERE way = 'air'";

    assertThat(
            new ProjectDrafts(dir)
                .convert(List.of(Files.writeString(scratch.resolve("old.sql"), sql)))
                .views())
        .extracting(DraftedView::name)
        .containsExactly("lines");
  }
}

package dev.quern.connector.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedWarehouseTest extends WarehouseContract {
  @TempDir Path project;
  private int files;

  @Override
  protected Warehouse openWarehouse() {
    return WarehouseConfig.embedded().open(project, 0);
  }

  @Override
  protected void append(TableName table, long... values) throws IOException {
    Path folder =
        Files.createDirectories(project.resolve("data/" + String.join("/", table.parts())));
    String lines =
        Arrays.stream(values).mapToObj(Long::toString).collect(joining("\n", "n\n", "\n"));
    Files.writeString(folder.resolve(files++ + ".csv"), lines);
  }

  @Override
  protected void replace(TableName table, long... values) throws IOException {
    for (int file = 0; file < files; file++) {
      Files.deleteIfExists(
          project.resolve("data/" + String.join("/", table.parts()) + "/" + file + ".csv"));
    }
    append(table, values);
  }

  @Override
  protected String series(long count) {
    return "range(" + count + ") AS series(n)";
  }

  @Test
  void neverFetchesExtensions() {
    String sql =
        "SELECT current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')";
    assertThat(rows(sql, DataType.BOOLEAN, DataType.BOOLEAN))
        .containsExactly(List.of(false, false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DATE '2020-01-01' + CAST(hash(n) % 2000 AS INTEGER), 'region ' || hash(n, 1) % 25",
        "CAST(hash(n) % 100000000 / 100 AS DECIMAL(38,2)), CAST(hash(n, 1) % 50 AS BIGINT), sqrt(n)",
        "md5(CAST(n AS VARCHAR))"
      })
  void sizeIsNearWhatTheFileGrowsBy(String columns) throws IOException {
    TableSize size =
        session.createTable("large", "SELECT " + columns + " FROM " + series(1_000_000));
    warehouse.close();

    long onDisk = Files.size(project.resolve(".quern/materializations.duckdb"));
    assertThat(size.bytes()).isBetween(onDisk * 2 / 3, onDisk * 3 / 2);
  }

  @Test
  void aSmallTableIsSmall() {
    String columns = "SELECT n, 'web', 1.5, [n], DATE 'infinity', true, NULL FROM ";
    assertThat(session.createTable("small", columns + series(100)).bytes()).isBetween(100L, 2_000L);
    assertThat(session.createTable("empty", columns + series(0)).rows()).isZero();
  }
}

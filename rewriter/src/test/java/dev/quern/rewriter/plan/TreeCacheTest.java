package dev.quern.rewriter.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.calcite.TableResolver;
import dev.quern.rewriter.syntax.ParameterizedSql;
import dev.quern.sql.Language;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TreeCacheTest {
  @Test
  void viewersWhoSeeDifferentColumnsEachKeepTheirTree() {
    var cache = new TreeCache();
    var wide = cache.convert(statement(1), seeing("a", "b"));
    var narrow = cache.convert(statement(2), seeing("a"));
    assertThat(cache.find(statement(3), seeing("a", "b"))).containsSame(wide);
    assertThat(cache.find(statement(3), seeing("a"))).containsSame(narrow);
    assertThat(cache.find(statement(3), seeing("b", "a"))).isEmpty();
  }

  private static ParameterizedSql statement(int value) {
    return new ParameterizedSql("SELECT * FROM t WHERE a = " + value, Language.QUERY, List.of());
  }

  private static TableResolver seeing(String... columns) {
    return new TableResolver() {
      @Override
      public Optional<List<String>> columnNames(List<String> table) {
        return Optional.of(List.of(columns));
      }

      @Override
      public QuernException unknown(List<String> table) {
        return new QuernException(ErrorCode.UNKNOWN_VIEW, table.toString());
      }
    };
  }
}

package dev.quern.connector.pgcatalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.Cancellation;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the cases in the SQL files. Each is a {@code -- title}, a query, and after it the rows as
 * lines that begin with {@code >}, and perhaps the columns as one that begins with {@code :}.
 */
class ReplayTest {
  private static final Library LIBRARY = new Library(Duration.ofSeconds(60));

  @AfterAll
  static void stop() {
    LIBRARY.close();
  }

  static Stream<Arguments> cases() throws IOException {
    var text = new StringBuilder();
    for (String file : List.of("clients.sql", "dialect.sql")) {
      try (InputStream in = Objects.requireNonNull(ReplayTest.class.getResourceAsStream(file))) {
        text.append(new String(in.readAllBytes(), StandardCharsets.UTF_8)).append('\n');
      }
    }
    return Arrays.stream(text.toString().split("\\R\\R"))
        .map(each -> Arguments.of(each.lines().findFirst().orElseThrow(), each));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void answers(String title, String text) {
    String sql =
        text.lines()
            .filter(line -> !line.startsWith(">") && !line.startsWith(":"))
            .collect(Collectors.joining("\n"));
    assertThat(LIBRARY.catalog.claims(SqlText.of(sql, Language.QUERY))).as(title).isTrue();

    Library.Answer answer = LIBRARY.answer(Library.query("bo", sql), new Cancellation());

    assertThat(answer.rows()).as(title).containsExactlyElementsOf(marked(text, "> "));
    marked(text, ": ")
        .forEach(columns -> assertThat(String.join(", ", answer.columns())).isEqualTo(columns));
  }

  private static List<String> marked(String text, String mark) {
    return text.lines()
        .filter(line -> line.startsWith(mark))
        .map(line -> line.substring(mark.length()))
        .toList();
  }
}

package dev.quern.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
  private static final String RESERVED =
      """
      all and any array as asc between both case cast cross desc distinct else end except false
      fetch for from full group having ilike in inner intersect is join leading left like limit
      natural not null offset on only or order outer right select some then trailing true union
      using when where window with""";

  @Test
  void splitsAtSemicolonsOutsideQuotesAndComments() {
    List<SqlText> statements =
        sql("SELECT '😀;', \";\" /* ; /* ; */ ; */;; SELECT $a$;$$;$a$ -- ;\n;nonsense (")
            .statements();

    assertThat(statements)
        .extracting(SqlText::text)
        .containsExactly(
            "SELECT '😀;', \";\" /* ; /* ; */ ; */", " SELECT $a$;$$;$a$ -- ;\n", "nonsense (");
    assertThat(statements).extracting(SqlText::offset).containsExactly(0, 36, 61);
    assertThat(statements.get(0).query().query().getText()).isEqualTo("SELECT'😀;',\";\"");
    assertThat(sql(" ; -- nothing").statements()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          QUERY      | 'it''s \\n'           | it's \\n
          QUERY      | E'it\\'s \\x41'       | it's A
          QUERY      | $$it's$$              | it's
          QUERY      | $tag$a$$b$TAG$$tag$   | a$$b$TAG$
          QUERY      | U&'\\0041\\+01F600\\\\' | A😀\\
          DEFINITION | "it\\'s"              | it's
          DEFINITION | r'a\\b'               | a\\b
          """)
  void decodesStrings(Language language, String written, String value) {
    assertThat(SqlText.of(written, language).tokens())
        .extracting(Token::getType)
        .containsExactly(SqlLexer.STRING);
    assertThat(Quoting.string(written, language)).isEqualTo(value);
  }

  @Test
  void namesWhatIsNeverClosed() {
    assertThat(sql("SELECT E'a\\'; SELECT 2").unclosed()).contains("quoted string");
    assertThat(sql("SELECT 1 /* a /* b */; SELECT 2").unclosed()).contains("/* comment");
    assertThat(sql("SELECT e'', date'a\\' /* a /* b */ */").unclosed()).isEmpty();
  }

  @Test
  void decodesNames() {
    assertThat(
            Quoting.parts(
                sql("Order.\"A\"\"b\".`C d`.U&\"\\0045\"").parse(SqlParser::qualifiedName)))
        .containsExactly("order", "A\"b", "C d", "E");
  }

  @Test
  void everyKeywordButTheReservedOnesIsAName() {
    List<String> names =
        IntStream.rangeClosed(1, SqlLexer.VOCABULARY.getMaxTokenType())
            .mapToObj(
                type -> String.valueOf(SqlLexer.VOCABULARY.getLiteralName(type)).replace("'", ""))
            .filter(
                word -> word.matches("[a-z_]+") && !List.of(RESERVED.split("\\s")).contains(word))
            .toList();

    assertThat(names)
        .hasSizeGreaterThan(40)
        .allSatisfy(
            name ->
                assertThat(sql("SELECT %1$s FROM %1$s AS %1$s".formatted(name)).query().getText())
                    .contains(name));
  }

  @Test
  void placesASyntaxError() {
    assertThatThrownBy(() -> sql("SELECT a\nFROM t WHERE )").query())
        .hasMessage("Syntax error at ')'")
        .isInstanceOfSatisfying(
            QuernException.class, e -> assertThat(e.position()).contains(new Position(2, 14)));
    assertThatThrownBy(() -> sql("SELECT 1 +; SELECT 2").statements().get(0).query())
        .hasMessage("Syntax error at the end of the text");
    assertThatThrownBy(() -> sql("SELECT $a$ 1").query()).hasMessage("Syntax error at '$a$'");
  }

  @Test
  void refusesTextOverALimit() {
    var limits = new SqlLimits(2, 3);
    limits.check(sql("a IN (f(1, 2, 3, 4), 2, 3)"));

    for (String text : List.of("(((1)))", "a IN (1, 2, 3, 4)", "a" + ".a".repeat(101))) {
      assertThatThrownBy(() -> limits.check(sql(text)))
          .isInstanceOfSatisfying(
              QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT 7 // 2                 | DOUBLE_SLASH_DIVISION | /   | 11
      SELECT 1 ORDER BY ALL;        | ORDER_BY_ALL          | ALL | 19
      SELECT INTERVAL '90' DAY (3)  | INTERVAL_PRECISION    | (   | 26
      """)
  void anotherDialectIsAnErrorUnlessAskedFor(
      String text, DialectFeature feature, String token, int column) {
    assertThat(sql(text).query(Set.of(feature)).exception).isNull();
    assertThatThrownBy(() -> sql(text).query())
        .hasMessage("Syntax error at '" + token + "'")
        .isInstanceOfSatisfying(
            QuernException.class, e -> assertThat(e.position()).contains(new Position(1, column)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 7 * / 2",
        "(SELECT 1 ORDER BY ALL) LIMIT 1",
        "SELECT INTERVAL '1.25' SECOND (1)"
      })
  void noDialectSkipsWhatWouldChangeTheResult(String text) {
    assertThatThrownBy(() -> sql(text).query(Set.of(DialectFeature.values())))
        .hasMessageStartingWith("Syntax error");
  }

  private static SqlText sql(String text) {
    return SqlText.of(text, Language.QUERY);
  }
}

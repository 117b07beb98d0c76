package dev.quern.server.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimedAnswerTest {
  private static final String BASE = "[['ASIA', 12345678901234.5678, 0.25]]";

  @Test
  void doublesMayDifferInTheirLastDigits() throws IOException {
    TimedAnswer routed = sample("[['ASIA', 12345678901234.5678, 0.2500000000001]]");

    assertThat(routed.requireSameRowsAs(sample(BASE))).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[['ASIA', 12345678901234.5679, 0.25]]",
        "[['ASIA', 12345678901234.5678, 0.25000001]]",
        "[['ASIA', null, 0.25]]",
        "[['Asia', 12345678901234.5678, 0.25]]",
        "[]"
      })
  void anyOtherDifferenceStopsTheDemo(String rows) throws IOException {
    TimedAnswer routed = sample(rows);
    TimedAnswer base = sample(BASE);

    assertThatThrownBy(() -> routed.requireSameRowsAs(base))
        .hasMessageContainingAll("WRONG ANSWER", "the query");
  }

  private static TimedAnswer sample(String rows) throws IOException {
    String answer =
        "{'columns': [{'type': 'varchar'}, {'type': 'decimal(38,4)'}, {'type': 'double'}], 'rows': %s}"
            .formatted(rows);
    ObjectMapper json =
        new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    return new TimedAnswer("the query", json.readTree(answer.replace('\'', '"')), Duration.ZERO);
  }
}

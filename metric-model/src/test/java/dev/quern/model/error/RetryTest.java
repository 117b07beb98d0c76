package dev.quern.model.error;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class RetryTest {
  @Test
  void startsOverUntilTheSourceHoldsStill() {
    assertThat(Retry.<Integer>onSourceChange(4, RetryTest::changesTwice)).isEqualTo(3);
  }

  @Test
  void reportsTheLastChangeWhenTheAttemptsRunOut() {
    assertThatThrownBy(() -> Retry.onSourceChange(2, RetryTest::changesTwice))
        .hasFieldOrPropertyWithValue("code", ErrorCode.SOURCE_CHANGED)
        .hasMessage("attempt 2");
  }

  @Test
  void repeatsNoOtherFailure() {
    assertThatThrownBy(
            () ->
                Retry.onSourceChange(
                    4,
                    attempt -> {
                      throw new QuernException(ErrorCode.TIMEOUT, "attempt " + attempt);
                    }))
        .hasMessage("attempt 1");
  }

  @Test
  void startsOverWhenThePlannerHasPlacedTheFailure() {
    int attempts =
        Retry.onSourceChange(
            4,
            attempt -> {
              try {
                return changesTwice(attempt);
              } catch (QuernException failure) {
                throw failure.at(new Position(1, 1));
              }
            });

    assertThat(attempts).isEqualTo(3);
  }

  private static int changesTwice(int attempt) {
    if (attempt <= 2) {
      throw new SourceChangedException("attempt " + attempt);
    }
    return attempt;
  }
}

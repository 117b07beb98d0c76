package dev.quern.server.http.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.quern.materializer.advisor.decisions.Decision;
import dev.quern.server.http.body.AdvisorBody.AdviceBody;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One entry of the decision log. */
public record DecisionBody(
    Instant at,
    Decision.Action action,
    @JsonUnwrapped AdviceBody advice,
    @Nullable ActualBody actual) {

  /** What a rollup has really served and saved, before and after the cost of its upkeep. */
  public record ActualBody(long queries, BigDecimal savingMs, BigDecimal netSavingMs) {}

  public static DecisionBody of(Decision decision) {
    Decision.Actual actual = decision.actual();
    return new DecisionBody(
        decision.at(),
        decision.action(),
        AdviceBody.of(decision.advice()),
        actual == null
            ? null
            : new ActualBody(
                actual.queries(), Millis.of(actual.saving()), Millis.of(actual.netSaving())));
  }
}

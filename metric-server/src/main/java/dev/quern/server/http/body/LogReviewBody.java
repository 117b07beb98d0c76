package dev.quern.server.http.body;

import dev.quern.history.LoggedShape;
import dev.quern.materializer.advisor.LogAdvice;
import dev.quern.migration.querylog.LogReview;
import dev.quern.migration.querylog.LoggedStatement;
import dev.quern.migration.querylog.UnmatchedStatements;
import dev.quern.server.http.body.AdvisorBody.AdviceBody;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query log's shapes, the hottest first, with the rollups for them and what matched no view. */
public record LogReviewBody(
    String format,
    long queries,
    long matched,
    List<ShapeBody> shapes,
    List<AdviceBody> existing,
    List<AdviceBody> recommended,
    List<UnmatchedBody> unmatched,
    @Nullable Long seeded) {
  /** A shape, with a {@code rollup} that would serve it or the {@code reason} why none would. */
  public record ShapeBody(
      String view,
      List<String> dimensions,
      List<String> measures,
      long queries,
      BigDecimal totalMs,
      @Nullable String rollup,
      @Nullable String reason,
      String example) {
    static ShapeBody of(LogAdvice.Served shape) {
      LoggedShape asked = shape.asked();
      return new ShapeBody(
          asked.view().name(),
          shape.dimensions(),
          shape.measures(),
          asked.queries(),
          Millis.of(asked.time()),
          shape.rollup(),
          shape.reason(),
          asked.example());
    }
  }

  /** The statements with one reason. The {@code example} begins on {@code line} of the log. */
  public record UnmatchedBody(
      String reason, long queries, BigDecimal totalMs, long line, String example) {
    static UnmatchedBody of(UnmatchedStatements.Reason reason) {
      LoggedStatement total = reason.total();
      return new UnmatchedBody(
          reason.why(), total.calls(), Millis.of(total.time()), total.line(), total.sql());
    }
  }

  public static LogReviewBody of(LogReview review) {
    LogAdvice advice = review.advice();
    return new LogReviewBody(
        review.format(),
        review.queries(),
        review.matched(),
        advice.shapes().stream().map(ShapeBody::of).toList(),
        advice.existing().stream().map(AdviceBody::of).toList(),
        advice.recommended().stream().map(AdviceBody::of).toList(),
        review.unmatched().stream().map(UnmatchedBody::of).toList(),
        review.seeded());
  }
}

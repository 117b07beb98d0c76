package dev.quern.rewriter.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.quern.model.error.QuernException;
import dev.quern.rewriter.plan.Planner;
import dev.quern.sql.SqlLimits;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ViewsTest {
  @Test
  void aQueryTellsAViewThatIsLoadingFromABrokenOne() {
    Views views = Views.of(List.of(), Map.of("broken", "no table")).withLoading(Set.of("sales"));

    assertThat(refusal(views, "sales"))
        .hasMessage("view 'sales' is being loaded")
        .matches(e -> Views.isStillLoading((QuernException) e));
    assertThat(Views.isStillLoading(refusal(views, "broken"))).isFalse();
  }

  private static QuernException refusal(Views views, String view) {
    var planner = new Planner(SqlLimits.DEFAULT);
    return catchThrowableOfType(
        QuernException.class,
        () ->
            planner.plan("SELECT * FROM " + view, List.of(), views, Instant.EPOCH, ZoneOffset.UTC));
  }
}

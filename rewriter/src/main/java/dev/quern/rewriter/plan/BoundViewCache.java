package dev.quern.rewriter.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.view.BoundViews;
import dev.quern.rewriter.view.MetricView;
import java.util.Map;

/** Remembers views with their parameters bound, since dashboards repeat their values. */
final class BoundViewCache {
  private static final int MAX_VALUES = 64;

  /** Weak keys are compared by identity, and go when a reload replaces the view. */
  private final Cache<MetricView, Cache<Map<Operator.Parameter, Expr>, MetricView>> byView =
      Caffeine.newBuilder().weakKeys().build();

  MetricView bind(MetricView view, Map<Operator.Parameter, Expr> values) {
    if (values.isEmpty()) {
      return view;
    }
    return byView
        .get(view, any -> Caffeine.newBuilder().maximumSize(MAX_VALUES).build())
        .get(values, any -> BoundViews.of(view, values));
  }
}

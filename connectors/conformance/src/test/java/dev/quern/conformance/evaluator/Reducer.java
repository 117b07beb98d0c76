package dev.quern.conformance.evaluator;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The aggregate functions, over values that are not NULL. */
public enum Reducer {
  SUM,
  AVG,
  MIN,
  MAX,
  MEDIAN,
  COUNT,
  COUNT_DISTINCT;

  @Nullable Double of(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    int count = sorted.size();
    if (count == 0 && this != COUNT && this != COUNT_DISTINCT) {
      return null;
    }
    double sum = sorted.stream().mapToDouble(value -> value).sum();
    return switch (this) {
      case SUM -> sum;
      case AVG -> sum / count;
      case MIN -> sorted.get(0);
      case MAX -> sorted.get(count - 1);
      case MEDIAN -> (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2;
      case COUNT -> (double) count;
      case COUNT_DISTINCT -> (double) Set.copyOf(sorted).size();
    };
  }
}

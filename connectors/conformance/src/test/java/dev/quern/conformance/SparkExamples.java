package dev.quern.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Turns the lines of a {@code spark} block into one view's dimensions, read by one query. */
record SparkExamples(Block block, List<Example> examples) {
  static final String VIEW = "spark_examples";

  /** Expressions, and the values of the first on each row, then those of the second. */
  record Example(List<String> expressions, String expected) {}

  static SparkExamples of(Block block) {
    return new SparkExamples(
        block,
        block
            .body()
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> line.split(" +=> +", 2))
            .map(sides -> new Example(expressions(sides[0]), sides[1]))
            .toList());
  }

  private static List<String> expressions(String list) {
    List<String> expressions = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      char next = list.charAt(i);
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (next == ',' && depth == 0) {
        expressions.add(list.substring(start, i));
        start = i + 1;
      }
    }
    expressions.add(list.substring(start));
    return expressions;
  }

  private List<String> all() {
    return examples.stream().flatMap(example -> example.expressions().stream()).toList();
  }

  String view() {
    List<String> all = all();
    return IntStream.range(0, all.size())
        .mapToObj(i -> "  - {name: e" + i + ", expr: '" + all.get(i).replace("'", "''") + "'}\n")
        .collect(
            joining(
                "",
                "source: " + block.argument() + "\ndimensions:\n  - {name: id, expr: id}\n",
                "measures: [{name: total, expr: COUNT(*)}]"));
  }

  String query() {
    return IntStream.range(0, all().size())
        .mapToObj(i -> "e" + i)
        .collect(joining(", ", "SELECT ", " FROM " + VIEW + " ORDER BY id"));
  }

  void check(List<List<String>> rows) {
    List<Runnable> checks = new ArrayList<>();
    int column = 0;
    for (Example example : examples) {
      int end = column + example.expressions().size();
      String actual =
          IntStream.range(column, end)
              .boxed()
              .flatMap(i -> rows.stream().map(row -> row.get(i)))
              .map(value -> value.isEmpty() ? "''" : value)
              .collect(joining(" | "));
      checks.add(
          () -> assertThat(actual).as("%s", example.expressions()).isEqualTo(example.expected()));
      column = end;
    }
    assertAll(block.place(), checks.stream().map(check -> check::run));
  }
}

package dev.quern.model.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.quern.model.error.Fault;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ViewFaultsTest {
  private static final String VALID = "source: t\ndimensions: [{name: d, expr: d}]\n";
  private static final String MEASURE = "measures:\n  - name: m\n    expr: ";
  private static final String ROLLUPS = "materialization:\n  materialized_views:\n  - ";

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments(
            "meassures: []",
            3,
            "unknown key 'meassures' in a metric view; did you mean 'measures'?"),
        arguments("colour: red", 3, "the keys are source, combine, version"),
        arguments("source: u", 3, "duplicate key 'source', first given on line 1"),
        arguments("fields: [{expr: a}]", 3, "another name for 'dimensions'"),
        arguments("version: 2.0", 3, "version '2.0' is not supported"),
        arguments("measures: [{name: D, expr: x}]", 3, "duplicate name 'D', first used on line 2"),
        arguments("measures: [{name: m, exp: x}]", 3, "did you mean 'expr'?"),
        arguments("measures: {name: m}", 3, "must be a list, not a mapping"),
        arguments("measures: [revenue]", 3, "must be a mapping"),
        arguments("filter: [a]", 3, "must be text, not a list"),
        arguments("max_staleness: 10", 3, "with its unit"),
        arguments("timezone: Paris", 3, "Europe/Paris"),
        arguments("joins: [{name: j, source: u}]", 3, "needs 'on' or 'using'"),
        arguments("joins: [{name: j, source: u, on: a, using: b}]", 3, "not both"),
        arguments("joins: [{name: Source, source: u, on: a}]", 3, "cannot be named 'source'"),
        arguments(ROLLUPS + "{name: r}", 5, "needs 'dimensions' or 'measures'"),
        arguments(ROLLUPS + "{name: r, dimensions: [d, D]}", 5, "duplicate name"),
        arguments(ROLLUPS + "{name: r, type: unaggregated, measures: m}", 5, "takes no"),
        arguments(MEASURE, 5, "'expr' must not be empty"),
        arguments("combine: [a, b]", 1, "takes 'source' or 'combine', not both"),
        arguments(MEASURE + "x\n    per: [j]", 6, "'per' must be text, not a list"),
        arguments(MEASURE + "x\n    partition: {include: d}", 6, "needs 'outer_aggregate'"),
        arguments(MEASURE + "x\n    partition: {outer_aggregate: sum}", 6, "in 'include'"),
        arguments(MEASURE + "x\n    partition: {include: d, outer_aggregate: n}", 6, "median"),
        arguments(MEASURE + "x\n    shift: -1 year", 6, "'shift' must be a mapping"),
        arguments(MEASURE + "x\n    shift: {dimension: d}", 6, "'shift' needs 'by'"),
        arguments(MEASURE + "x\n    shift: {dimention: d, by: 1 day}", 6, "mean 'dimension'?"),
        arguments(MEASURE + "x\n    spine: ''", 6, "'spine' must not be empty"),
        arguments("<<: text", 3, "merges a mapping"),
        arguments("---\nsource: u", 4, "one YAML document"));
  }

  static Stream<Arguments> parameters() {
    return Stream.of(
        arguments("parameters: [{name: p}]", 3, "needs 'data_type'"),
        arguments("parameters: [{name: p, data_type: int, defualt: 1}]", 3, "mean 'default'?"));
  }

  static Stream<Arguments> traps() {
    return Stream.of(
        arguments("access:", 3, "'access' must be a mapping"),
        arguments("access: {}", 3, "'access' needs 'roles' or 'row_filter'"),
        arguments("access:\n  row_filter:", 4, "'row_filter' is empty"),
        arguments(MEASURE + "x\n    roles: []", 6, "'roles' is empty"),
        arguments(MEASURE + "`Total Price` / 2", 5, "backtick"),
        arguments(MEASURE + "max(concat('a: ', b))", 5, "': ' inside a value"),
        arguments(MEASURE + "'a' || max(b)", 5, "at the closing quote"),
        arguments(MEASURE + "\"max(regexp_like(a, '\\d'))\"", 5, "backslash"),
        arguments(MEASURE + "* EXCEPT (a)", 5, "cannot start with '*'"),
        arguments("measures:\n\t- name: m", 4, "tab"),
        arguments("measures:\n  - name: m\n\texpr: x", 5, "tab"),
        arguments("measures:\n  - name: m\n   expr: x", 5, "indentation"),
        arguments("filter:a > 1\nowner: me", 3, "space after the colon"),
        arguments("filter: \"a > 1\nowner: me\n", 3, "quoted scalar"),
        arguments("```", 3, "Markdown fence"),
        arguments("measures:\n  - name:\u00A0m\n    expr: x", 4, "ordinary space"),
        arguments("filter: ! returned", 3, "leading '!'"),
        arguments("filter: brand = 'Brand #12'", 3, "cut short"),
        arguments("measures: [{name: m, expr: max_by(a, b)}]", 3, "a comma ends the value"),
        arguments("filter: *missing", 3, "undefined alias"),
        arguments("owner: a\u0001", 3, "U+0001"));
  }

  @ParameterizedTest
  @MethodSource({"mistakes", "parameters", "traps"})
  void oneMistakeGivesOneFault(String addition, int line, String message) {
    assertThat(faults(VALID + addition))
        .singleElement()
        .asString()
        .startsWith("v.yaml:" + line + ": ")
        .contains(message);
  }

  @Test
  void viewNeedsContent() {
    assertThat(faults("# nothing\n")).singleElement().asString().contains("not empty");
    assertThat(faults("source: t")).singleElement().asString().contains("at least one dimension");
  }

  @Test
  void combineNeedsDistinctViews() {
    assertThat(faults("combine: []")).singleElement().asString().contains("at least one view");
    assertThat(faults("combine: [a, A]")).singleElement().asString().contains("duplicate name");
    assertThat(faults("combin: [a, b]")).singleElement().asString().contains("mean 'combine'?");
  }

  @Test
  void nestingIsLimited() {
    assertThat(faults("tags: " + "[".repeat(50_000)))
        .singleElement()
        .asString()
        .contains("limit of 64");
    assertThat(faults("tags: &a [*a]")).singleElement().asString().contains("alias of itself");
  }

  @Test
  void aliasExpansionIsLimited() {
    StringBuilder text = new StringBuilder("a0: &a0 x\n");
    for (int level = 1; level < 10; level++) {
      text.append(
          "a%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + " ,").repeat(9)));
    }
    assertThat(faults(text.toString()))
        .singleElement()
        .asString()
        .contains("limit of 200000 values");
    assertThat(faults("owner: &a " + "x".repeat(100_000) + "\ntags: [" + "*a ,".repeat(100) + "]"))
        .singleElement()
        .asString()
        .contains("characters");
  }

  private static List<Fault> faults(String text) {
    return ViewReader.read("v", "v.yaml", text).faults();
  }
}

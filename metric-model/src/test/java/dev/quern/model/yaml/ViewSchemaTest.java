package dev.quern.model.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion.VersionFlag;
import com.networknt.schema.ValidationMessage;
import dev.quern.model.error.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

class ViewSchemaTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String VALID = "source: t\ndimensions: [{expr: d}]\n";
  private static final String MEASURE = "measures: [{name: m, expr: x, ";
  private static final String ROLLUP = "materialization: {materialized_views: [{name: r, ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                          | zzzzz: 1
          /properties/materialization                                 | materialization: {zzzzz: 1}
          /definitions/dimension                                      | dimensions: [{zzzzz: 1}]
          /definitions/measure                                        | measures: [{zzzzz: 1}]
          /definitions/window                                         | measures: [{window: [{zzzzz: 1}]}]
          /definitions/partition                                      | measures: [{partition: {zzzzz: 1}}]
          /definitions/shift                                          | measures: [{shift: {zzzzz: 1}}]
          /definitions/format                                         | measures: [{format: {zzzzz: 1}}]
          /definitions/format/properties/decimal_places               | measures: [{format: {decimal_places: {zzzzz: 1}}}]
          /definitions/join                                           | joins: [{zzzzz: 1}]
          /definitions/join/properties/rely                           | joins: [{rely: {zzzzz: 1}}]
          /definitions/materializedView                               | materialization: {materialized_views: [{zzzzz: 1}]}
          /definitions/materializedView/properties/cluster_by/anyOf/1 | materialization: {materialized_views: [{cluster_by: {zzzzz: 1}}]}
          """)
  void hasTheKeysThatTheLoaderOffers(String pointer, String unknownKey) throws IOException {
    List<String> offered =
        faults(unknownKey).stream()
            .map(fault -> fault.message().split("the keys are ", -1))
            .filter(parts -> parts.length == 2)
            .flatMap(parts -> Stream.of(parts[1].split(", ", -1)))
            .toList();

    assertThat(JSON.readTree(ViewSchema.json()).at(pointer + "/properties").fieldNames())
        .toIterable()
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(offered);
  }

  @Test
  void acceptsTheExamples() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("../examples"))) {
      List<Path> views = files.filter(file -> file.getParent().endsWith("views")).toList();
      assertThat(views).isNotEmpty();
      for (Path view : views) {
        assertAccepted(Files.readString(view));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "version: 0.1",
        "version: '1.1'",
        "filter:",
        "tags: one",
        "max_staleness: 0",
        "max_staleness: 1h 30m",
        "refresh: Manual",
        "joins: [{name: j, source: u, on: a, cardinality: ONE_TO_MANY, rely: {at_most_one_match: yes}}]",
        "joins: [{name: j, source: u, using: [a], joins: [{name: k, source: v, using: b}]}]",
        "measures: [{name: 2024, expr: 1}]",
        "measures: [{expr: source.* EXCEPT (a)}]",
        MEASURE + "window: [{order: d, range: current, offset: -1, semiadditive: first}]}]",
        MEASURE + "per: source, spine: d, fill: 0}]",
        MEASURE + "per: null, partition: null, shift: null, spine: null, fill: null}]",
        MEASURE + "partition: {include: d, outer_aggregate: MEDIAN}}]",
        MEASURE + "shift: {dimension: d, by: -1 year}}]",
        MEASURE + "format: null}]",
        MEASURE + "format: {type: currency, currency_code: USD, abbreviation: COMPACT}}]",
        MEASURE + "format: {type: byte, decimal_places: {type: max, places: 10}}}]",
        MEASURE + "format: {type: percentage, decimal_places: {type: all}}}]",
        MEASURE + "format: {type: date, date_format: year_week, leading_zeros: true}}]",
        MEASURE
            + "format: {type: date_time, date_format: no_date, time_format: locale_hour_minute}}]",
        ROLLUP + "type: unaggregated, cluster_by: {auto: true}}]}",
        ROLLUP + "dimensions: d, partition_by: [d], cluster_by: [d]}]}"
      })
  void bothAccept(String addition) throws IOException {
    assertAccepted(VALID + addition);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "version: 2",
        "parameters: [{name: p}]",
        "fields: [{expr: e}]",
        "filter: [a]",
        "max_staleness: 10",
        "refresh: often",
        "tags: {a: b}",
        "joins: [{name: j, source: u}]",
        "joins: [{name: j, on: a}]",
        "joins: [{name: j, source: u, on: a, using: b}]",
        "joins: [{name: Source, source: u, on: a}]",
        "joins: [{name: j, source: u, on: a, cardinality: many}]",
        "measures: [revenue]",
        "measures: [{expr: SUM(x)}]",
        "measures: [{name: m, expr: ' '}]",
        MEASURE + "window: [{order: d}]}]",
        "combine: [a, b]",
        MEASURE + "per: [j]}]",
        MEASURE + "partition: {include: [d]}}]",
        MEASURE + "partition: {include: [], outer_aggregate: sum}}]",
        MEASURE + "partition: {include: [d], outer_aggregate: count}}]",
        MEASURE + "shift: -1 year}]",
        MEASURE + "shift: {dimension: d}}]",
        MEASURE + "spine: [d]}]",
        MEASURE + "fill: {value: 0}}]",
        MEASURE + "format: currency}]",
        MEASURE + "format: {type: money}}]",
        MEASURE + "format: {abbreviation: none}}]",
        MEASURE + "format: {type: currency}}]",
        MEASURE + "format: {type: currency, currency_code: $}}]",
        MEASURE + "format: {type: number, decimal_places: 2}}]",
        MEASURE + "format: {type: number, decimal_places: {places: 11}}}]",
        MEASURE + "format: {type: date, date_format: yyyy}}]",
        ROLLUP + "measures: []}]}",
        ROLLUP + "type: unaggregated, measures: m}]}",
        "materialization: {auto: perhaps}"
      })
  void bothRefuse(String addition) throws IOException {
    assertThat(faults(VALID + addition)).hasSize(1);
    assertThat(violations(VALID + addition)).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"combine: [a, b]", "combine: a\nmeasures: [{name: m, expr: x / y}]"})
  void bothAcceptCombinedViews(String yaml) throws IOException {
    assertAccepted(yaml);
  }

  @ParameterizedTest
  @ValueSource(strings = {"combine: []", "combine:", "source: t", "fields: [{expr: d}]"})
  void bothRefuseAViewWithNothingToRead(String yaml) throws IOException {
    assertThat(faults(yaml)).hasSize(1);
    assertThat(violations(yaml)).isNotEmpty();
  }

  private static void assertAccepted(String yaml) throws IOException {
    assertThat(faults(yaml)).isEmpty();
    assertThat(violations(yaml)).isEmpty();
  }

  private static List<Fault> faults(String yaml) {
    return ViewReader.read("v", "views/v.yaml", yaml).faults();
  }

  private static Set<ValidationMessage> violations(String yaml) throws IOException {
    Load load = new Load(LoadSettings.builder().setSchema(new CoreSchema()).build());
    JsonNode view = JSON.valueToTree(load.loadFromString(yaml));
    return JsonSchemaFactory.getInstance(VersionFlag.V7)
        .getSchema(ViewSchema.json())
        .validate(view);
  }
}

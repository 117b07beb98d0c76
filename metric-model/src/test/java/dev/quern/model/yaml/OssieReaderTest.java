package dev.quern.model.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.Location;
import dev.quern.model.view.Description;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.ModelDefinition.Dialect;
import dev.quern.model.view.ModelDefinition.Member;
import dev.quern.model.view.ModelDefinition.Sql;
import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OssieReaderTest {
  private static final String MODEL =
      """
      name: zoo
      description: Who eats what
      datasets:
        - name: animals
          source: zoo.main.animals
          unique_keys: [[tag], [pen, born]]
          fields:
            - name: '"Pen No"'
              expression: {sql: pen}
              label: Pen
              dimension: {is_time: false}
              ai_context: {instructions: Where it lives, synonyms: [cage, run], mood: calm}
              custom_extensions: [{vendor_name: ANY, data: '{}'}]
        - {name: pens, source: pens}
      relationships:
        - name: lives_in
          from: animals
          to: pens
          from_columns: [pen]
          to_columns: [id]
      metrics:
        - {name: heads, expression: COUNT(animals.tag), ai_context: How many there are}
      """;

  private final FileFaults faults = new FileFaults("zoo.yaml");

  @Test
  void readsNamesAndDescriptions() {
    ModelDefinition model = model(MODEL);
    assertThat(faults.all()).isEmpty();
    Member pen = model.datasets().get(0).fields().get(0);
    assertThat(pen.name().text()).isEqualTo("Pen No");
    assertThat(pen.description())
        .isEqualTo(new Description("Where it lives", "Pen", List.of("cage", "run"), Map.of()));
    assertThat(model.metrics().get(0).description().comment()).isEqualTo("How many there are");
    assertThat(read(MODEL).orElseThrow().metadata().comment()).isEqualTo("Who eats what");
  }

  @Test
  void aListIsTheModelWithTheFilesNameOrElseAllTogether() {
    String list =
        "version: 0.1.1\nsemantic_model:\n-\n"
            + MODEL.indent(2)
            + "- {name: shop, datasets: [{name: toys, source: toys}]}";
    assertThat(model(list).datasets())
        .extracting(each -> each.name().text())
        .containsExactly("animals", "pens");
    assertThat(model(list.replace("name: zoo", "name: park")).datasets())
        .extracting(each -> each.name().text())
        .containsExactly("animals", "pens", "toys");
    assertThat(faults.all()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a                                                                                      | a | STANDARD
          {dialects: [{expression: a}]}                                                          | a | STANDARD
          [{dialect: MDX, expression: a}, {dialect: databricks, expression: b}]                  | b | SPARK
          {dialects: [{dialect: DATABRICKS, expression: a}, {dialect: ANSI_SQL, expression: b}]} | b | STANDARD
          {sql: a, dialects: [{dialect: ANSI_SQL, expression: b}]}                               | a | STANDARD
          """)
  void picksTheDialect(String expression, String text, Dialect dialect) {
    assertThat(
            model(MODEL.replace("{sql: pen}", expression))
                .datasets()
                .get(0)
                .fields()
                .get(0)
                .expression())
        .isEqualTo(new Sql(new Snippet(text, new Location("zoo.yaml", 9)), dialect));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {sql: pen} | {dialects: [{dialect: MAQL, expression: x}]} | zoo.yaml:9: 'expression' is only in MAQL
          {sql: pen} | {dialects: []}                               | zoo.yaml:9: 'expression' needs 'sql' or 'dialects'
          {sql: pen} | {sql: ''}                                    | zoo.yaml:9: 'sql' must not be empty
          {sql: pen} | ~                                            | zoo.yaml:8: a field needs 'expression'
          label:     | filter:                                      | zoo.yaml:10: unknown key 'filter'
          """)
  void aFaultInAFieldStaysWithIt(String right, String wrong, String fault) {
    assertThat(model(MODEL.replace(right, wrong)).datasets().get(0).fields().get(0).expression())
        .isInstanceOfSatisfying(
            ModelDefinition.Unreadable.class,
            found -> assertThat(found.fault().toString()).startsWith(fault));
    assertThat(faults.all()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          description:   | access:                  | 2: unknown key 'access'
          unique_keys:   | filter:                  | 6: unknown key 'filter' in a dataset
          name: pens     | name: Animals            | 14: duplicate name 'Animals'
          , source: pens | ""                       | 14: a dataset needs 'source'
          [id]           | [id, site]               | 20: 'from_columns' and 'to_columns' are paired
          [id]           | []                       | 16: a relationship needs at least one column in 'to_columns'
          [id]           | [id]~    cardinality: 1n | 21: 'cardinality' is '1n': expected ManyToOne
          name: heads,   | ""                       | 22: an entry of 'metrics' needs 'name'
          """)
  void otherFaultsAreTheFiles(String right, String wrong, String fault) {
    read(MODEL.replace(right, wrong.replace('~', '\n')));
    assertThat(faults.all()).singleElement().asString().startsWith("zoo.yaml:" + fault);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "semantic_model:",
        "semantic_model: []",
        "semantic_model: x",
        "name: a",
        "datasets: [x]",
        "source: orders"
      })
  void aFileWithoutADatasetHasAFault(String text) {
    assertThat(read(text)).isEmpty();
    assertThat(faults.all()).isNotEmpty();
  }

  private Optional<ViewDefinition> read(String text) {
    return OssieReader.read(
        "zoo", text, ModelSettings.NONE, YamlLimits.DEFAULT, UnaryOperator.identity(), faults);
  }

  private ModelDefinition model(String text) {
    return ((Source.Model) read(text).orElseThrow().from().source()).model();
  }
}

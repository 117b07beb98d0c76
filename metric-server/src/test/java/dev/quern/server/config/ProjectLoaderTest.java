package dev.quern.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.Fault;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefinition;
import dev.quern.model.yaml.YamlLimits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectLoaderTest {
  private static final String VIEW = "source: café\nfields: [{expr: a}]\n";

  @TempDir Path project;

  private Path write(String file, String text) throws IOException {
    Path path = project.resolve(file);
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text);
  }

  private ProjectFiles load() {
    return new ProjectLoader(project, Map.of()).load();
  }

  @Test
  void namesViewsAfterTheirFilesAndSkipsDroppings() throws IOException {
    write("views/orders.yaml", VIEW);
    write("views/Order Lines.YML", VIEW);
    for (String dropping :
        List.of(
            ".#a.yaml", "._a.yaml", "a.yaml~", "#a.yaml#", "~$a.yaml", "a.yaml.swp", "README.md")) {
      write("views/" + dropping, "[");
    }
    ProjectFiles files = load();
    assertThat(files.faults()).isEmpty();
    assertThat(files.config()).isEqualTo(ProjectConfig.DEFAULT);
    assertThat(files.views())
        .map(ViewDefinition::name)
        .containsExactlyInAnyOrder("Order Lines", "orders");
  }

  @Test
  void onlyTheSourcesOfAViewReadTheEnvironment() throws IOException {
    write(
        "views/orders.yaml",
        """
        source: ${SCHEMA}.orders
        filter: note <> '${SCHEMA}'
        joins:
          - name: buyer
            source: SELECT *, '$${SCHEMA}' AS note FROM ${SCHEMA}.buyers
            using: buyer_id
            joins: [{name: city, source: "${SCHEMA}.cities", using: city_id}]
        fields: [{expr: a}]
        """);

    ProjectFiles files = new ProjectLoader(project, Map.of("SCHEMA", "test")).load();

    assertThat(files.faults()).isEmpty();
    ViewDefinition.From from = files.views().get(0).from();
    assertThat(((Source.Single) from.source()).text().text()).isEqualTo("test.orders");
    assertThat(from.filter()).extracting(Snippet::text).isEqualTo("note <> '${SCHEMA}'");
    assertThat(from.joins().get(0).source().text())
        .isEqualTo("SELECT *, '${SCHEMA}' AS note FROM test.buyers");
    assertThat(from.joins().get(0).joins().get(0).source().text()).isEqualTo("test.cities");
    assertThat(load().faults())
        .allMatch(fault -> fault.message().endsWith("the environment does not set SCHEMA"))
        .map(fault -> fault.location().line())
        .containsExactly(1, 5, 7);
  }

  @Test
  void collectsTheFaultsOfEveryFile() throws IOException {
    write("views/good.yaml", VIEW);
    write("views/partial.yaml", VIEW + "colour: red");
    write("views/syntax.yaml", "source: `t`");
    write("views/Twice.yaml", VIEW);
    write("views/twice.yml", VIEW);
    assertThat(load().configBroken()).isFalse();
    write("quern.yaml", "\nrefresh: never");
    ProjectFiles files = load();
    assertThat(files.faults())
        .map(fault -> fault.location().toString())
        .containsExactly(
            "quern.yaml:2", "views/partial.yaml:3", "views/syntax.yaml:1", "views/twice.yml:1");
    assertThat(files.configBroken()).isTrue();
    assertThat(files.brokenViews()).containsExactly("partial", "syntax", "twice");
    assertThat(files.views())
        .map(ViewDefinition::name)
        .containsExactlyInAnyOrder("good", "partial", "Twice");
    assertThat(files.brokenViews().contains("Twice")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void encodingAndLineEndsChangeNothing(String encoding) throws IOException {
    Path file =
        write(
            "views/v.yaml",
            Files.readString(Path.of("../examples/tpch/views/sales.yaml")) + "# café");
    String windows = Files.readString(file).replace("\n", "\r\n");
    ProjectFiles clean = load();
    assertThat(clean.faults()).isEmpty();
    for (String mark : List.of("", "\uFEFF")) {
      Files.writeString(file, mark + windows, Charset.forName(encoding));
      ProjectFiles saved = load();
      assertThat(saved.faults()).isEmpty();
      assertThat(saved.views()).isEqualTo(clean.views());
    }
  }

  @Test
  void unreadableFilesAreFaults() throws IOException {
    write("views/big.yaml", "#".repeat(YamlLimits.DEFAULT.bytes() + 1));
    Files.createDirectory(project.resolve("views/folder.yaml"));
    Files.createSymbolicLink(project.resolve("views/gone.yaml"), Path.of("nowhere"));
    Files.writeString(
        project.resolve("views/latin.yaml"), "\n" + VIEW, StandardCharsets.ISO_8859_1);
    write("quern.yml", "refresh: manual");
    assertThat(load().faults())
        .map(Fault::toString)
        .containsExactly(
            "quern.yaml:1: quern.yml is not read; settings belong in quern.yaml",
            "views/big.yaml:1: the file is larger than the limit of 4 MiB (limits.yaml_size)",
            "views/folder.yaml:1: this is not a regular file",
            "views/gone.yaml:1: the file is a link to something that does not exist",
            "views/latin.yaml:2: this line is not valid UTF-8; save the file as UTF-8");
  }

  @Test
  void missingFoldersAreFaults() {
    assertThat(load().faults()).singleElement().asString().contains("has no views folder");
    assertThat(new ProjectLoader(project.resolve("typo"), Map.of()).load().faults())
        .singleElement()
        .asString()
        .contains("typo' does not exist");
  }

  @Test
  void followsAConfigMapSwap() throws IOException {
    write("views/..1/v.yaml", VIEW);
    write("views/..2/v.yaml", VIEW.replace("café", "thés"));
    Path data = Files.createSymbolicLink(project.resolve("views/..data"), Path.of("..1"));
    Files.createSymbolicLink(project.resolve("views/v.yaml"), Path.of("..data/v.yaml"));
    String before = stamp();
    Files.delete(data);
    Files.createSymbolicLink(data, Path.of("..2"));
    assertThat(stamp()).isNotEqualTo(before);
    assertThat(load().views())
        .map(view -> ((Source.Single) view.from().source()).text().text())
        .containsExactly("thés");
  }

  @Test
  void stampFollowsProjectFilesOnly() throws IOException {
    List<String> stamps = new ArrayList<>(List.of(stamp()));
    for (String file : List.of("views/a.yaml", "views/b.yml", "views/a.yaml", "quern.yaml")) {
      write(file, "#".repeat(stamps.size()));
      stamps.add(stamp());
    }
    Files.delete(project.resolve("views/b.yml"));
    String last = stamp();
    assertThat(stamps).doesNotHaveDuplicates().doesNotContain(last);
    write("views/.a.yaml.swp", "x");
    write("data/t.csv", "x");
    assertThat(stamp()).isEqualTo(last);
  }

  private String stamp() {
    return new ProjectLoader(project, Map.of()).stamp();
  }
}

package dev.quern.server;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Connectors;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses QUERN =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.quern");

  /** Each module's package, and then those of the modules that it may use. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      textBlock =
          """
      model:        model
      sql:          model
      rewriter:     model sql
      warehouse:    model sql rewriter
      connector:    model sql rewriter warehouse bi
      state:        model warehouse
      history:      model rewriter warehouse state
      materializer: model sql rewriter warehouse state history
      migration:    model sql rewriter warehouse state history materializer
      bi:           model sql
      server:       model sql rewriter warehouse state history materializer migration bi
      """)
  void modulesDependDownwardsOnly(String module, String below) {
    String[] allowed =
        Stream.of((module + " " + below).split(" ", -1))
            .map(name -> "dev.quern." + name + "..")
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(allowed[0])
        .should()
        .dependOnClassesThat(resideInAPackage("dev.quern..").and(resideOutsideOfPackages(allowed)))
        .check(QUERN);
  }

  /** Each part of the materializer, and then the part above it, which it must not know. */
  @ParameterizedTest
  @CsvSource({"serving, refresh", "serving, advisor", "refresh, advisor"})
  void theMaterializersPartsDependDownwardsOnly(String part, String above) {
    noClasses()
        .that()
        .resideInAPackage("dev.quern.materializer." + part + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.quern.materializer." + above + "..")
        .check(QUERN);
  }

  /**
   * The state database is Quern's own store, and may be in PostgreSQL whatever the warehouse is.
   */
  @Test
  void onlyConnectorsUseAnEnginesDriver() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.quern.connector..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.duckdb..", "io.trino.jdbc..")
        .check(QUERN);
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.quern.connector..", "dev.quern.state")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.postgresql..")
        .check(QUERN);
  }

  /**
   * Looks at names and text, but not at comments, which may say why. Lines that speak of PostgreSQL
   * as the protocol or the language of queries are not about an engine.
   */
  @Test
  void onlyConnectorsNameAnEngine() throws IOException {
    Pattern engine =
        Pattern.compile(
            Connectors.all().stream()
                .map(Connector::name)
                .map(name -> name.equals("postgres") ? "\"postgres\"" : name)
                .collect(joining("|")),
            Pattern.CASE_INSENSITIVE);
    Pattern exempt =
        Pattern.compile("^\\s*(/?\\*|//)|io\\.trino\\.tpch|new Peer\\(|Caller\\.DATABASE");
    List<Path> sources = sourcesOutsideConnectors();
    assertThat(sources).isNotEmpty();
    for (Path source : sources) {
      assertThat(Files.readAllLines(source))
          .as(source.toString())
          .filteredOn(exempt.asPredicate().negate())
          .filteredOn(engine.asPredicate())
          .isEmpty();
    }
  }

  /** Leaves out the benchmarks, which compare Quern with the engines themselves. */
  private static List<Path> sourcesOutsideConnectors() throws IOException {
    List<Path> sources = new ArrayList<>();
    try (DirectoryStream<Path> modules = Files.newDirectoryStream(Path.of(".."))) {
      for (Path module : modules) {
        Path java = module.resolve("src/main/java");
        if (Files.isDirectory(java) && !module.endsWith("bench")) {
          try (Stream<Path> files = Files.walk(java)) {
            files.filter(Files::isRegularFile).forEach(sources::add);
          }
        }
      }
    }
    return sources;
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.quern.(**)").should().beFreeOfCycles().check(QUERN);
  }

  @Test
  void onlyTheServerKnowsQuarkus() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.quern.server..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "jakarta..")
        .check(QUERN);
  }

  @Test
  void everyPackageIsCheckedForNulls() {
    assertThat(QUERN.stream().map(JavaClass::getPackage).distinct())
        .allSatisfy(
            found ->
                assertThat(found.isAnnotatedWith(NullMarked.class)).as(found.getName()).isTrue());
  }
}

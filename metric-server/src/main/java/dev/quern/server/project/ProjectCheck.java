package dev.quern.server.project;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.util.stream.Collectors.joining;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Fault;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.rewriter.compile.Compilation;
import dev.quern.rewriter.compile.ViewCompiler;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import dev.quern.warehouse.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks a project against its real tables. It writes nothing, so it can run beside a server. */
public final class ProjectCheck {
  private ProjectCheck() {}

  /**
   * Returns the compiled views, sorted by name.
   *
   * @throws QuernException if the project has a fault, or the warehouse cannot be asked
   */
  public static List<MetricView> views(Path dir) {
    Compilation project = compile(dir);
    if (!project.faults().isEmpty()) {
      throw invalidRequest(
          project.faults().stream()
              .map(Fault::toString)
              .collect(joining("\n", "the project has faults:\n", "")));
    }
    return project.views().stream()
        .sorted(Comparator.comparing(MetricView::name, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  /** Compiles views from their texts, keyed by path. Views that have faults are left out. */
  public static Compilation compile(
      Map<String, String> texts,
      Map<String, String> environment,
      Catalog catalog,
      ProjectConfig config) {
    ProjectFiles files = ProjectLoader.parse(texts, config, environment);
    Compilation compiled = compile(files, catalog);
    List<MetricView> valid =
        compiled.views().stream()
            .filter(view -> !files.brokenViews().contains(view.name()))
            .toList();
    return new Compilation(valid, compiled.faults(), compiled.warnings());
  }

  private static Compilation compile(ProjectFiles files, Catalog catalog) {
    var compiler = new ViewCompiler(new CachingCatalog(catalog), files.config().views());
    Compilation compiled = compiler.compile(files.views(), files.brokenViews());
    return new Compilation(compiled.views(), faults(files, compiled), compiled.warnings());
  }

  /**
   * Compiles a project. Its faults, those of the settings too, are in order of file and line.
   *
   * @throws QuernException if the warehouse cannot be asked
   */
  public static Compilation compile(Path dir) {
    ProjectFiles files = new ProjectLoader(dir, System.getenv()).load();
    if (files.views().isEmpty() || isWarehouseInDoubt(dir, files)) {
      return new Compilation(List.of(), files.faults(), List.of());
    }
    try (Warehouse warehouse = files.config().warehouse().inspect(dir)) {
      return compile(files, warehouse);
    } catch (QuernException e) {
      if (e.code() != ErrorCode.WAREHOUSE_UNAVAILABLE) {
        throw e;
      }
      String cause = e.getMessage().replaceAll("\\s*\\R\\s*", " ");
      throw new QuernException(
          e.code(), "the warehouse is unreachable, so no view was checked: " + cause, e);
    }
  }

  /** A faulty setting falls back to its default, which must not decide where Quern connects. */
  private static boolean isWarehouseInDoubt(Path dir, ProjectFiles files) {
    return files.configBroken()
        && (!files.config().warehouse().connector().isEmbedded()
            || !Files.exists(dir.resolve("data")));
  }

  static List<Fault> faults(ProjectFiles files, Compilation compilation) {
    return Stream.concat(files.faults().stream(), compilation.faults().stream())
        .distinct()
        .sorted(Comparator.comparing(Fault::location))
        .toList();
  }
}

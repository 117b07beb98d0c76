package dev.quern.server.migration;

import static dev.quern.model.error.QuernException.invalidRequest;

import dev.quern.migration.conversion.Conversion;
import dev.quern.migration.conversion.DraftFiles;
import dev.quern.migration.conversion.DraftedView;
import dev.quern.migration.conversion.TableDraft;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.plan.SourceQueries;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.project.CachingCatalog;
import dev.quern.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Opens a project and its warehouse, and adds drafted views to it. */
public record ProjectDrafts(Path dir) {
  /** Writes a view on the table, and returns its file. */
  public Path fromTable(String view, TableName table) throws IOException {
    ProjectFiles project = project();
    if (project.viewNames().contains(view)) {
      throw invalidRequest("view '" + view + "' already exists; choose another name with --name");
    }
    try (Warehouse warehouse = warehouse(project)) {
      List<Column> columns =
          warehouse
              .columns(table)
              .orElseThrow(() -> SourceQueries.unknownTable(table, warehouse, List.of()));
      return new DraftFiles(dir)
          .write(new DraftedView(view, TableDraft.yaml(table, columns), List.of()));
    }
  }

  /** Writes the views and queries that replace the aggregate tables which the scripts build. */
  public Conversion.Result convert(List<Path> inputs) throws IOException {
    ProjectFiles project = project();
    var files = new DraftFiles(dir);
    List<Path> scripts = files.scripts(inputs);
    try (Warehouse warehouse = warehouse(project)) {
      var conversion =
          new Conversion(
              warehouse,
              new CachingCatalog(warehouse),
              project.config().views(),
              files.replacementNames());
      for (Path script : scripts) {
        conversion.add(script);
      }
      Conversion.Result result = conversion.finish(project.viewNames());
      for (DraftedView view : result.views()) {
        files.write(view);
      }
      return result;
    }
  }

  /** Loads the project, and fails if views cannot be added to it. */
  private ProjectFiles project() {
    ProjectFiles files = new ProjectLoader(dir, System.getenv()).load();
    if (files.configBroken()) {
      throw invalidRequest("the settings have a fault: " + files.configFault().orElseThrow());
    }
    Path views = dir.resolve("views");
    if (Files.isRegularFile(views)) {
      throw invalidRequest(views + " is a file, but views belong in a folder of that name");
    }
    return files;
  }

  private Warehouse warehouse(ProjectFiles files) {
    if (files.config().warehouse().connector().isEmbedded() && !Files.exists(dir.resolve("data"))) {
      throw invalidRequest(
          dir + " has no tables; put files in its data folder, or name a warehouse in quern.yaml");
    }
    return files.config().warehouse().inspect(dir);
  }
}

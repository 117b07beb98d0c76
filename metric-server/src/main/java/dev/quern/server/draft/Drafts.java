package dev.quern.server.draft;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.plan.SourceQueries;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import dev.quern.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Adds drafted views to a project. It never replaces a file. */
public final class Drafts {
  private final Path dir;

  public Drafts(Path dir) {
    this.dir = dir;
  }

  /** A table's name as typed in a shell, where backticks are optional. */
  public static TableName table(String typed) {
    return DefinitionNames.table(typed)
        .orElseGet(() -> TableName.of(typed.strip().split("\\.", -1)));
  }

  public static String viewName(TableName table) {
    return Names.snakeCase(table.parts().get(table.parts().size() - 1));
  }

  /** Writes a view on the table, and returns its file. */
  public Path add(String view, TableName table) throws IOException {
    ProjectFiles files = project();
    if (files.brokenViews().contains(view)
        || files.views().stream().anyMatch(other -> other.name().equalsIgnoreCase(view))) {
      throw refusal("view '" + view + "' already exists; choose another name with --name");
    }
    String yaml = ViewDraft.yaml(table, columns(files, table));
    Path file = Files.createDirectories(dir.resolve("views")).resolve(view + ".yaml");
    return Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
  }

  /** The project as it is, if views can be added to it. */
  ProjectFiles project() {
    ProjectFiles files = new ProjectLoader(System.getenv()).load(dir);
    if (files.configBroken()) {
      throw refusal("the settings have a fault: " + files.faults().get(0));
    }
    Path views = dir.resolve("views");
    if (Files.isRegularFile(views)) {
      throw refusal(views + " is a file, but views belong in a folder of that name");
    }
    return files;
  }

  Warehouse warehouse(ProjectFiles files) {
    if (files.config().warehouse().connector().isEmbedded() && !Files.exists(dir.resolve("data"))) {
      throw refusal(
          dir + " has no tables; put files in its data folder, or name a warehouse in quern.yaml");
    }
    return files.config().warehouse().inspect(dir);
  }

  private List<Column> columns(ProjectFiles files, TableName table) {
    try (Warehouse warehouse = warehouse(files)) {
      return warehouse
          .columns(table)
          .orElseThrow(() -> SourceQueries.unknownTable(table, warehouse, List.of()));
    }
  }

  static QuernException refusal(String message) {
    return new QuernException(ErrorCode.INVALID_REQUEST, message);
  }
}

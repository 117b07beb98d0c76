package dev.quern.server.cli;

import static dev.quern.model.error.QuernException.invalidRequest;

import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The DIR argument of the commands that read a project. */
final class ProjectArgument {
  @Parameters(
      paramLabel = "DIR",
      description = "The project: a folder with views/ or models/, and data/.")
  private Path dir = Path.of("");

  Path existing() {
    return existing(dir);
  }

  static Path existing(Path dir) {
    if (!Files.isDirectory(dir)) {
      String problem =
          Files.exists(dir) ? "is a file; name the project's folder" : "does not exist";
      throw invalidRequest(dir + " " + problem);
    }
    return dir.toAbsolutePath();
  }
}

package dev.quern.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Draws seeds from the SQL scripts. Paths are those from the root of the repository. */
final class Scripts {
  private static final Path FOLDER = Path.of("connectors/conformance/src/test/resources/scripts");

  private Scripts() {}

  /** The inputs of the blocks whose kind matches. */
  static List<String> bodies(String kinds) throws IOException {
    Pattern block = Pattern.compile("(?ms)^> (?:" + kinds + ")\\b[^\n]*\n(.*?)(?=^----|^> |\\z)");
    return texts(FOLDER).stream()
        .flatMap(text -> block.matcher(text).results())
        .map(found -> found.group(1).strip())
        .toList();
  }

  /** The left sides of the lines {@code input => expected}. */
  static List<String> cases(String kinds) throws IOException {
    return bodies(kinds).stream()
        .flatMap(String::lines)
        .filter(line -> line.contains(" => "))
        .map(line -> line.substring(0, line.indexOf(" => ")))
        .toList();
  }

  static List<String> texts(Path folder) throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        texts.add(new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return texts;
  }

  static void write(List<String> seeds, Path folder) throws IOException {
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(folder.resolve("seed-" + i), seeds.get(i));
    }
  }
}

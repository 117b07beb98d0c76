package dev.quern.materializer;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

class FileChangeSequenceTest extends ChangeSequence {
  @Override
  String warehouse() {
    return "";
  }

  @Override
  boolean answersFromChanges() {
    return true;
  }

  @Override
  int steps() {
    return 15;
  }

  @Override
  void replace(String table, int batch, List<List<Object>> rows) throws IOException {
    Path file = Files.createDirectories(dir.resolve("data").resolve(table)).resolve(batch + ".csv");
    Files.deleteIfExists(file);
    String header = COLUMNS.get(table).replaceAll(" [A-Z]+(\\(.*?\\))?", "").replace(" ", "");
    // A folder without files is taken for one in the middle of an overwrite.
    Path columns = file.resolveSibling("columns.csv");
    if (!Files.exists(columns)) {
      Files.writeString(columns, header);
    }
    if (!rows.isEmpty()) {
      Stream<String> lines =
          rows.stream()
              .map(
                  row ->
                      batch
                          + ","
                          + row.stream()
                              .map(value -> Objects.toString(value, ""))
                              .collect(joining(",")));
      Files.write(file, Stream.concat(Stream.of(header), lines).toList());
    }
  }
}

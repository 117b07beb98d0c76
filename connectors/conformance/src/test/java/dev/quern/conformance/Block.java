package dev.quern.conformance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.quern.rewriter.function.FunctionTable;
import dev.quern.testing.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** One step of a script: a line such as {@code > query rollup}, and the lines up to the next. */
record Block(String kind, String argument, String body, String place) {
  private static final Path SCRIPTS = Path.of("src/test/resources/scripts");

  /** Returns every script, or just those that {@code -Dscript=NAME,NAME} names. */
  static List<List<Block>> scripts() throws IOException {
    Map<String, List<Block>> scripts = new TreeMap<>(Map.of("functions", functionExamples()));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(SCRIPTS, "*.test")) {
      for (Path file : files) {
        scripts.put(file.getFileName().toString().replace(".test", ""), read(file));
      }
    }
    String only = System.getProperty("script");
    return only == null
        ? List.copyOf(scripts.values())
        : Stream.of(only.split(",", -1)).map(scripts::get).toList();
  }

  private static List<Block> functionExamples() throws IOException {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block("table", "one (id INTEGER)", "(1)", "function table"));
    for (String file : FunctionTable.FILES) {
      try (InputStream table = FunctionTable.class.getResourceAsStream(file)) {
        Map<?, ?> entries =
            (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromInputStream(table);
        entries.forEach(
            (signature, keys) -> blocks.add(examples(signature.toString(), (Map<?, ?>) keys)));
      }
    }
    return blocks;
  }

  private static Block examples(String signature, Map<?, ?> keys) {
    boolean isSpark = keys.containsKey("spark");
    List<?> examples =
        (List<?>)
            requireNonNull(
                keys.get(isSpark ? "spark" : "examples"), signature + " has no examples");
    String body = examples.stream().map(Object::toString).collect(joining("\n"));
    return isSpark
        ? new Block("spark", "one", body, signature)
        : new Block("values", "", body, signature);
  }

  static List<Block> read(Path script) throws IOException {
    List<String> lines = Files.readAllLines(script);
    List<Block> blocks = new ArrayList<>();
    for (int start = 0; start < lines.size(); start++) {
      if (lines.get(start).startsWith("> ")) {
        String[] head = (lines.get(start).substring(2) + " ").split(" ", 2);
        String body =
            lines.stream()
                .skip(start + 1)
                .takeWhile(line -> !line.startsWith("> "))
                .filter(line -> !line.startsWith("#"))
                .collect(joining("\n"));
        Block block =
            new Block(
                head[0], head[1].strip(), body.strip(), script.getFileName() + ":" + (start + 1));
        blocks.addAll(
            block.kind.equals("include") ? read(SCRIPTS.resolve(block.argument)) : List.of(block));
      }
    }
    return blocks;
  }

  /** Returns whether a script that starts with this block runs on an engine. */
  boolean admits(Engine engine) {
    return !kind.equals("engines") || argument.contains(engine.name().toLowerCase(Locale.ROOT));
  }

  /** Returns the body up to the line {@code ----}. */
  String input() {
    return body.split("\n----\n?", -1)[0];
  }

  /** Returns the lines after {@code ----}. */
  List<String> expected() {
    return body.split("\n----\n?", -1)[1].lines().toList();
  }
}

package dev.quern.conformance;

import dev.quern.testing.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL scripts and the function table's examples on each engine. */
class ScriptsTest {
  @TempDir Path projects;

  private final List<ScriptEngine> engines = new ArrayList<>();

  @TestFactory
  List<DynamicTest> duckDb() throws IOException {
    return steps(Engine.DUCKDB);
  }

  @TestFactory
  @Tag("engine")
  List<DynamicTest> trino() throws IOException {
    return steps(Engine.TRINO);
  }

  @TestFactory
  @Tag("engine")
  List<DynamicTest> postgres() throws IOException {
    return steps(Engine.POSTGRES);
  }

  @AfterEach
  void closeEngines() {
    engines.forEach(ScriptEngine::close);
  }

  private List<DynamicTest> steps(Engine kind) throws IOException {
    List<DynamicTest> steps = new ArrayList<>();
    for (List<Block> script : Block.scripts()) {
      if (!script.get(0).admits(kind)) {
        continue;
      }
      Path project = Files.createTempDirectory(projects, "script");
      ScriptEngine engine = ScriptEngine.open(kind, project);
      engines.add(engine);
      ScriptRunner runner = new ScriptRunner(engine, new ScriptProject(engine.warehouse()));
      script.forEach(
          block -> steps.add(DynamicTest.dynamicTest(block.place(), () -> runner.run(block))));
    }
    return steps;
  }
}

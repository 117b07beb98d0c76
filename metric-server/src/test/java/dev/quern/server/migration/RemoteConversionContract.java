package dev.quern.server.migration;

import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

abstract class RemoteConversionContract extends ConversionContract {
  private final ScratchDatabase database;

  RemoteConversionContract(Engine engine) {
    database = ScratchDatabase.on(engine);
  }

  @AfterEach
  void drop() {
    database.close();
  }

  @Override
  void execute(List<String> scripts) throws IOException {
    Files.writeString(dir.resolve("quern.yaml"), database.yaml() + "refresh: manual\n");
    scripts.parallelStream()
        .forEach(script -> database.execute(statements(script).toArray(String[]::new)));
  }
}

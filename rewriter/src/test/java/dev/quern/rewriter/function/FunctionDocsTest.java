package dev.quern.rewriter.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FunctionDocsTest {
  @Test
  void listsEveryScalarFunction() throws IOException {
    String page = Files.readString(Path.of("../docs/reference/functions.md"));

    assertThat(ScalarFunctions.names())
        .filteredOn(name -> Character.isLowerCase(name.charAt(0)))
        .isNotEmpty()
        .filteredOn(name -> !page.contains("`" + name + "`"))
        .isEmpty();
  }
}

package dev.quern.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the archive elsewhere, and follows the tutorial with it. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(300)
class ReleaseIT {
  /** A block of commands, and the lines that the page then shows them printing. */
  private static final Pattern STEP =
      Pattern.compile("(?s)```sh\n(.*?)```(?:\\s*```text\n(.*?)```)?");

  @TempDir static Path installed;

  @BeforeAll
  static void unpack() throws Exception {
    try (DirectoryStream<Path> archives =
        Files.newDirectoryStream(Path.of("target"), "quern-*.tar.gz")) {
      Iterator<Path> found = archives.iterator();
      assumeTrue(found.hasNext(), "-Dquick builds no archive");
      Path home = Files.createDirectory(installed.resolve("my tools"));
      run(
          home,
          Map.of(),
          "tar -xzf '"
              + found.next().toAbsolutePath()
              + "' && mkdir ../bin && ln -s \"$PWD\"/quern-*/bin/quern ../bin");
    }
  }

  @Test
  void runsTheDemo(@TempDir Path dir) throws Exception {
    Process demo = shell(dir, Map.of(), "exec quern demo --scale 0.01").start();
    try {
      assertThat(demo.inputReader(UTF_8).lines().filter(line -> line.contains("psql ")).findFirst())
          .isPresent();
    } finally {
      demo.destroyForcibly().waitFor();
    }
  }

  @Test
  void completesCommandsAndOptions(@TempDir Path dir) throws Exception {
    String complete =
        "COMP_WORDS=(%s); COMP_CWORD=%d; COMP_LINE='%1$s'; _complete_quern; echo \"${COMPREPLY[@]}\";";
    String offered =
        run(
            dir,
            Map.of(),
            "set +e; source <(quern completion);"
                + complete.formatted("quern ref", 1)
                + complete.formatted("quern serve --pg", 2));
    assertThat(offered.lines().map(String::strip)).contains("refresh", "--pg-port");
  }

  @Test
  void theTutorialDoesWhatItSays(@TempDir Path dir) throws Exception {
    int port = freePort();
    Map<String, String> server = Map.of("QUERN_URL", "http://127.0.0.1:" + port);
    Process serving = null;
    try {
      Matcher step = STEP.matcher(Files.readString(Path.of("../docs/getting-started/tutorial.md")));
      while (step.find()) {
        String commands = step.group(1).replace(":8080", ":" + port);
        if (commands.startsWith("quern serve")) {
          serving =
              shell(
                      dir,
                      server,
                      "exec "
                          + commands.strip()
                          + " --http-port "
                          + port
                          + " --pg-port "
                          + freePort())
                  .start();
          assertThat(
                  serving
                      .inputReader(UTF_8)
                      .lines()
                      .filter(line -> line.contains("Serving "))
                      .findFirst())
              .isPresent();
        } else {
          String printed = run(dir, server, commands);
          requireNonNullElse(step.group(2), "")
              .lines()
              .forEach(
                  line ->
                      assertThat(printed)
                          .as(commands)
                          .containsIgnoringWhitespaces(line.replace("...", "")));
        }
      }
      assertThat(serving).isNotNull();
    } finally {
      if (serving != null) {
        serving.destroyForcibly().waitFor();
      }
    }
  }

  private static String run(Path dir, Map<String, String> environment, String commands)
      throws IOException, InterruptedException {
    Process process = shell(dir, environment, commands).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%n%s", commands, printed).isZero();
    return printed;
  }

  private static ProcessBuilder shell(Path dir, Map<String, String> environment, String commands) {
    var shell =
        new ProcessBuilder("bash", "-ec", commands)
            .directory(dir.toFile())
            .redirectErrorStream(true);
    shell.environment().put("PATH", installed.resolve("bin") + ":" + System.getenv("PATH"));
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    shell.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    shell.environment().putAll(environment);
    return shell;
  }

  private static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}

package dev.quern.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./quern} in a small checkout whose build only links to the packaged program. */
@DisabledOnOs(OS.WINDOWS)
class LauncherIT {
  private static final String BUILD =
      """
      echo built >> builds
      mkdir -p metric-server/target
      [ -e metric-server/target/quarkus-app ] || ln -s "$PACKAGED" metric-server/target/quarkus-app
      """;

  @TempDir Path elsewhere;
  private Path checkout;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = elsewhere.resolve("my checkout");
    Files.createDirectories(checkout.resolve("examples"));
    source = Files.createDirectories(checkout.resolve("metric-server/src/main")).resolve("A.java");
    Files.createFile(source);
    Files.createFile(checkout.resolve("pom.xml"));
    Files.createFile(checkout.resolve("metric-server/pom.xml"));
    Files.createDirectories(checkout.resolve("connectors/one/src/main"));
    Files.createFile(checkout.resolve("connectors/one/pom.xml"));
    Files.copy(Path.of("../quern"), checkout.resolve("quern"), COPY_ATTRIBUTES);
    Files.createSymbolicLink(elsewhere.resolve("link"), Path.of("my checkout/quern"));
    script(checkout.resolve("mvnw"), BUILD);
  }

  @Test
  void buildsOnlyWhenASourceIsNewerOrGone() throws Exception {
    Outcome first = finish(start(Map.of(), "--version"));
    assertThat(first.out()).hasLineCount(1).startsWith("quern ");
    assertThat(first.err()).contains("building");
    assertThat(finish(start(Map.of(), "--version")).err()).doesNotContain("building");

    Files.setLastModifiedTime(checkout.resolve("target/launcher.stamp"), FileTime.fromMillis(0));
    assertThat(finish(start(Map.of(), "--version")).err()).contains("building");

    Files.delete(source);
    assertThat(finish(start(Map.of(), "--version")).err()).contains("building");
  }

  @Test
  void twoAtOnceShareOneBuild() throws Exception {
    script(checkout.resolve("mvnw"), "sleep 1\n" + BUILD);

    Process one = start(Map.of(), "--version");
    Process other = start(Map.of(), "--version");

    assertThat(finish(one).status()).isZero();
    assertThat(finish(other).status()).isZero();
    assertThat(checkout.resolve("builds")).hasContent("built");
  }

  @Test
  void aBuildThatWasKilledLeavesNoLockInTheWay() throws Exception {
    script(checkout.resolve("mvnw"), "kill -9 \"$(cat target/launcher.lock)\"");
    assertThat(finish(start(Map.of(), "--version")).status()).isNotZero();

    script(checkout.resolve("mvnw"), BUILD);
    assertThat(finish(start(Map.of(), "--version")).status()).isZero();
  }

  @Test
  void theLockNeedsNoLinks() throws Exception {
    Path bin = Files.createDirectories(elsewhere.resolve("bin"));
    script(bin.resolve("ln"), "exit 1");
    script(checkout.resolve("mvnw"), "PATH=${PATH#*:}\n" + BUILD);

    assertThat(
            finishSoon(start(Map.of("PATH", bin + ":" + System.getenv("PATH")), "--version"))
                .status())
        .isZero();
  }

  @Test
  void aLockThatCannotBeWrittenIsNamed() throws Exception {
    Files.createDirectories(checkout.resolve("target/launcher.lock"));

    assertThat(finishSoon(start(Map.of(), "--version")).err())
        .contains("launcher.lock cannot be written");
  }

  @Test
  void aFailedBuildShowsItsLog() throws Exception {
    script(checkout.resolve("mvnw"), "echo 'A.java: oops'; exit 1");

    Outcome outcome = finish(start(Map.of(), "--version"));

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains("A.java: oops", "the build failed");
  }

  @Test
  void anOldJavaIsNamed() throws Exception {
    Path bin = Files.createDirectories(elsewhere.resolve("jdk/bin"));
    script(bin.resolve("java"), "echo 'java version \"1.8.0_402\"' >&2");

    Outcome outcome = finish(start(Map.of("JAVA_HOME", bin.getParent().toString()), "--version"));

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("is Java 8", "JDK 17 or newer");
  }

  private Process start(Map<String, String> environment, String argument) throws IOException {
    ProcessBuilder launcher = new ProcessBuilder("./link", argument).directory(elsewhere.toFile());
    launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
    launcher
        .environment()
        .put("PACKAGED", Path.of("target/quarkus-app").toAbsolutePath().toString());
    launcher.environment().putAll(environment);
    return launcher.start();
  }

  private static Outcome finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }

  private static Outcome finishSoon(Process process) throws IOException, InterruptedException {
    if (!process.waitFor(1, TimeUnit.MINUTES)) {
      process.destroyForcibly();
      throw new AssertionError("It never ends");
    }
    return finish(process);
  }

  private static void script(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}

package dev.quern.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URL;
import picocli.CommandLine.IVersionProvider;

/** The version that the build wrote into the jar. */
final class VersionProvider implements IVersionProvider {
  @Override
  public String[] getVersion() throws IOException {
    URL file = Resources.getResource(VersionProvider.class, "version.txt");
    return new String[] {"quern " + Resources.toString(file, UTF_8).strip()};
  }
}

package dev.quern.server.cli;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a TCP port number. */
final class Port implements ITypeConverter<Integer> {
  static final int HTTP = 8080;
  static final int POSTGRES = 5433;
  static final int HIGHEST = 65_535;

  @Override
  public Integer convert(String text) {
    int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
    if (port < 1 || port > HIGHEST) {
      throw new TypeConversionException("'" + text + "' is not a port from 1 to " + HIGHEST);
    }
    return port;
  }

  /** Returns the preferred port, or any free one if it is taken. */
  static int orAnyFree(int preferred) throws IOException {
    try {
      return bindAndRelease(preferred);
    } catch (BindException taken) {
      return bindAndRelease(0);
    }
  }

  private static int bindAndRelease(int port) throws IOException {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}

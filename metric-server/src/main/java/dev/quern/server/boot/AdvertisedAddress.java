package dev.quern.server.boot;

import com.google.common.net.InetAddresses;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.net.InetAddress;
import java.net.UnknownHostException;

/** Finds the URL at which other servers can reach this one. */
final class AdvertisedAddress {
  private AdvertisedAddress() {}

  /** A server that listens on every address gives the one that its host's name resolves to. */
  static String of(ServeOptions options) {
    try {
      InetAddress listening = InetAddress.getByName(options.host());
      InetAddress reachable =
          listening.isAnyLocalAddress() ? InetAddress.getLocalHost() : listening;
      return "http://" + InetAddresses.toUriString(reachable) + ":" + options.httpPort();
    } catch (UnknownHostException e) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          "this host's name does not resolve; set state.advertised_url",
          e);
    }
  }
}

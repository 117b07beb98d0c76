package dev.quern.model.access;

import java.net.InetAddress;

/** The protocol and IP address of a client's connection. */
public record Peer(String protocol, String address) {
  public static Peer overHttp(String address) {
    return new Peer("http", address);
  }

  public static Peer overPostgres(InetAddress address) {
    return new Peer("postgres", address.getHostAddress());
  }
}

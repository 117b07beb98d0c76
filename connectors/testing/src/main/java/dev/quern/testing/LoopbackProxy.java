package dev.quern.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Forwards a loopback port to a test server, and can cut every connection to stage an outage. */
public final class LoopbackProxy implements AutoCloseable {
  private final String host;
  private final int port;
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile boolean down;

  public LoopbackProxy(String host, int port) throws IOException {
    this.host = host;
    this.port = port;
    inBackground(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Cuts all connections but keeps the port, so that nothing else can take it meanwhile. */
  public void goDown() throws IOException {
    down = true;
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
  }

  public void comeBack() {
    down = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    goDown();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      sockets.add(client);
      if (down) {
        client.close();
      } else {
        Socket server = new Socket(host, port);
        inBackground(() -> copy(client, server));
        inBackground(() -> copy(server, client));
      }
    }
  }

  private static void copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException e) {
                // A closed socket is how each task ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}

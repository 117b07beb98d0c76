package dev.quern.bi.superset;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Quern as one of Superset's databases.
 *
 * @param name what Superset calls it
 * @param user null if the server has no sign-in
 */
public record SupersetDatabase(String name, String host, int port, @Nullable String user) {
  /** In place of a password, this makes Superset ask for one during the import. */
  private static final String ASK_FOR_PASSWORD = "XXXXXXXXXX";

  public String address() {
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
  }

  String sqlalchemyUri() {
    String login =
        user == null
            ? "superset"
            : URLEncoder.encode(user, UTF_8).replace("+", "%20") + ":" + ASK_FOR_PASSWORD;
    return "postgresql+psycopg2://" + login + "@" + address() + "/quern";
  }
}

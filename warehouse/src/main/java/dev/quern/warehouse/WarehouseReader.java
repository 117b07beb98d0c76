package dev.quern.warehouse;

import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.InvalidValue;
import dev.quern.model.yaml.Scalars;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.model.yaml.YamlValue;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.config.ConnectionConfig.Login;
import dev.quern.warehouse.config.FileOptionsReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads the {@code warehouse} settings. No fault shows a URL, a password or a property. */
public final class WarehouseReader {
  private static final AllowedKeys KEYS =
      AllowedKeys.of(
          "'warehouse'",
          "type",
          "schema",
          "memory",
          "url",
          "user",
          "password",
          "properties",
          "background",
          "max_connections",
          "connect_timeout",
          "refresh_timeout");
  private static final List<String> FOR_EMBEDDED = List.of("type", "schema", "memory");
  private static final AllowedKeys BACKGROUND =
      AllowedKeys.of("'background'", "user", "password", "properties");
  private static final long LEAST_MEMORY_BYTES = 64_000_000;
  private static final Login NOBODY = new Login(null, null, Map.of());

  private WarehouseReader() {}

  /** Reads {@code warehouse} and {@code tables} from the top level of {@code quern.yaml}. */
  public static WarehouseConfig read(YamlMapping settings) {
    WarehouseConfig config =
        settings
            .block("warehouse", KEYS)
            .map(WarehouseReader::warehouse)
            .orElse(WarehouseConfig.embedded());
    return new WarehouseConfig(
        config.connector(),
        config.schema(),
        config.connection(),
        config.memoryBytes(),
        settings.get("tables").map(FileOptionsReader::read).orElse(Map.of()));
  }

  private static WarehouseConfig warehouse(YamlMapping warehouse) {
    WarehouseConfig defaults = WarehouseConfig.embedded();
    String schema = warehouse.get("schema", WarehouseReader::schema).orElse(defaults.schema());
    Optional<Connector> type = warehouse.get("type", WarehouseReader::connector);
    if (type.isEmpty() && warehouse.hasContent("type")) {
      return defaults;
    }
    if (type.orElse(null) instanceof Connector.Jdbc remote) {
      if (warehouse.hasContent("memory")) {
        warehouse.faultAt("memory", "'memory' applies only to " + embedded());
      }
      return new WarehouseConfig(remote, schema, connection(warehouse, remote), null, Map.of());
    }
    refuseConnection(warehouse);
    Long memory = warehouse.get("memory", WarehouseReader::memory).orElse(null);
    return new WarehouseConfig(defaults.connector(), schema, null, memory, Map.of());
  }

  private static Connector connector(String type) {
    return Connectors.named(type)
        .orElseThrow(() -> new InvalidValue("expected one of " + names(Connector.class, ", ")));
  }

  private static void refuseConnection(YamlMapping warehouse) {
    String remedy =
        embedded() + "; set 'type' to " + names(Connector.Jdbc.class, " or ") + ", or remove it";
    KEYS.known().stream()
        .filter(key -> !FOR_EMBEDDED.contains(key) && warehouse.hasContent(key))
        .findFirst()
        .ifPresent(key -> warehouse.faultAt(key, "'" + key + "' does not apply to " + remedy));
  }

  private static String embedded() {
    return "the embedded " + Connectors.embedded().name();
  }

  private static String names(Class<? extends Connector> kind, String separator) {
    return Connectors.ofKind(kind).map(Connector::name).collect(Collectors.joining(separator));
  }

  private static ConnectionConfig connection(YamlMapping warehouse, Connector.Jdbc engine) {
    warehouse.requireAny("'url', such as " + engine.exampleUrl(), "url");
    Login queries = login(warehouse);
    return new ConnectionConfig(
        warehouse.get("url").flatMap(url -> url.secret(text -> url(text, engine))).orElse(""),
        queries,
        warehouse.block("background", BACKGROUND).map(own -> login(own, queries)).orElse(queries),
        warehouse
            .get("max_connections", Scalars::count)
            .orElse(ConnectionConfig.DEFAULT_MAX_CONNECTIONS),
        warehouse
            .get("connect_timeout", Durations::positive)
            .orElse(ConnectionConfig.DEFAULT_CONNECT_TIMEOUT),
        warehouse
            .get("refresh_timeout", Durations::positive)
            .orElse(ConnectionConfig.DEFAULT_REFRESH_TIMEOUT));
  }

  public static Login login(YamlMapping owner) {
    return login(owner, NOBODY);
  }

  /** Fills gaps from {@code base}, but never gives one user's password to another. */
  private static Login login(YamlMapping login, Login base) {
    Optional<String> user = login.text("user").filter(name -> !name.isEmpty());
    boolean sameUser = user.map(name -> name.equals(base.user())).orElse(true);
    Optional<String> password = login.get("password").flatMap(WarehouseReader::verbatim);
    Map<String, String> properties = new HashMap<>(base.properties());
    login
        .get("properties")
        .map(YamlValue::entries)
        .orElse(Map.of())
        .forEach((name, value) -> verbatim(value).ifPresent(text -> properties.put(name, text)));
    return new Login(
        user.orElse(base.user()),
        password.filter(text -> !text.isEmpty()).orElse(sameUser ? base.password() : null),
        Map.copyOf(properties));
  }

  /** Keeps a secret's spaces, but drops a final line end, which comes from the file it was in. */
  private static Optional<String> verbatim(YamlValue value) {
    return value.secret(text -> text.replaceFirst("\\R\\z", ""));
  }

  private static String url(String text, Connector.Jdbc engine) {
    String url = text.strip();
    if (engine.accepts(url)) {
      return url;
    }
    throw new InvalidValue(
        Connectors.ofKind(Connector.Jdbc.class)
            .filter(other -> other.accepts(url))
            .findFirst()
            .map(other -> "it is for " + other.name() + ", but 'type' is " + engine.name())
            .orElse("expected a JDBC URL such as " + engine.exampleUrl()));
  }

  private static String schema(String text) {
    if (text.isEmpty()) {
      throw new InvalidValue("expected the name of a schema");
    }
    return text;
  }

  private static long memory(String text) {
    return Scalars.bytes(text)
        .filter(bytes -> bytes >= LEAST_MEMORY_BYTES)
        .orElseThrow(() -> new InvalidValue("expected a size such as 2GB, of at least 64MB"));
  }
}

package dev.quern.warehouse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds the connectors on the class path. */
public final class Connectors {
  private static final List<Connector> ALL =
      ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparing(Connector::name))
          .toList();

  private Connectors() {}

  /** Returns all connectors in order of name. */
  public static List<Connector> all() {
    return ALL;
  }

  public static Optional<Connector> named(String name) {
    return ALL.stream().filter(connector -> connector.name().equalsIgnoreCase(name)).findFirst();
  }

  public static Connector.Embedded embedded() {
    return get(Connector.Embedded.class);
  }

  public static <T extends Connector> T get(Class<T> kind) {
    return ofKind(kind)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("No service provides " + kind.getName()));
  }

  static <T extends Connector> Stream<T> ofKind(Class<T> kind) {
    return ALL.stream().filter(kind::isInstance).map(kind::cast);
  }
}

package dev.quern.warehouse;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.render.Dialect;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One engine as a plug-in. Each is a module of its own, which {@link Connectors} finds through
 * {@code META-INF/services}. Every optional feature is off until the connector declares it.
 */
public sealed interface Connector {
  /** Returns the {@code warehouse.type} that chooses this engine, in lower case. */
  String name();

  Dialect dialect();

  /**
   * Opens the warehouse of a project that is to be served. A remote engine need not be up.
   *
   * @param localTierBytes memory that an engine in this process must leave free
   */
  Warehouse open(WarehouseConfig config, Path projectDir, long localTierBytes);

  /** Opens the warehouse without writing to the project, so that a server can run beside it. */
  default Warehouse inspect(WarehouseConfig config, Path projectDir) {
    return open(config, projectDir, 0);
  }

  default Set<Capability> capabilities() {
    return Set.of();
  }

  /**
   * Describes SQL written for this engine, so that it can be converted to metric views.
   *
   * @throws QuernException with {@code UNSUPPORTED} unless the connector declares it
   */
  default NativeSql nativeSql() {
    throw new QuernException(
        ErrorCode.UNSUPPORTED, "Quern cannot read SQL that was written for " + name());
  }

  /**
   * Returns the script that the owner of some tables runs so that Quern sees their changes, or
   * empty if the engine needs none.
   *
   * @param versionsOnly whether to note only that a table changed, and not its rows
   */
  default Optional<String> captureScript(List<String> tables, boolean versionsOnly) {
    return Optional.empty();
  }

  default boolean supports(Capability capability) {
    return capabilities().contains(capability);
  }

  /** Whether the engine runs in this process, where no other server can reach its tables. */
  default boolean isEmbedded() {
    return this instanceof Embedded;
  }

  /** An engine that is reached over JDBC. */
  non-sealed interface Jdbc extends Connector {
    /** Returns how each of its URLs starts, such as {@code jdbc:example:}. */
    String urlPrefix();

    /** Returns a URL for messages, with placeholders in capitals. */
    String exampleUrl();
  }

  /** The engine in Quern's own process. It is the default warehouse, and runs the local tier. */
  non-sealed interface Embedded extends Connector {
    /** Whether values of a type mean on this engine just what they do on any other. */
    boolean holds(DataType type);

    /** Starts an empty engine that will store at most {@code tableBytes} in memory. */
    LocalEngine openLocal(long tableBytes);

    /** Writes rows as a Parquet file, using one thread. */
    void writeParquet(Path file, List<Column> columns, Iterator<@Nullable Object[]> rows);
  }
}

package dev.quern.warehouse;

import com.google.common.base.Suppliers;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One engine as a plug-in. Each is a module of its own, which {@link Connectors} finds through
 * {@code META-INF/services}. Every optional feature is off until the connector declares it.
 */
public abstract sealed class Connector {
  private final String name;
  private final Supplier<Dialect> dialect;
  private final Set<Capability> capabilities;
  private final @Nullable NativeSql nativeSql;

  private Connector(
      String name,
      Supplier<Dialect> dialect,
      Set<Capability> capabilities,
      @Nullable NativeSql nativeSql) {
    this.name = name;
    // The dialect is made on first use, because reading its function table takes time.
    this.dialect = Suppliers.memoize(dialect::get);
    this.capabilities = capabilities;
    this.nativeSql = nativeSql;
  }

  /** Returns the {@code warehouse.type} that chooses this engine, in lower case. */
  public String name() {
    return name;
  }

  public Dialect dialect() {
    return dialect.get();
  }

  /**
   * Opens the warehouse of a project that is to be served. A remote engine need not be up.
   *
   * @param localTierBytes memory that an engine in this process must leave free
   */
  public abstract Warehouse open(WarehouseConfig config, Path projectDir, long localTierBytes);

  /** Opens the warehouse without writing to the project, so that a server can run beside it. */
  public Warehouse inspect(WarehouseConfig config, Path projectDir) {
    return open(config, projectDir, 0);
  }

  /**
   * Describes SQL written for this engine, so that it can be converted to metric views.
   *
   * @throws QuernException with {@code UNSUPPORTED} unless the connector declares it
   */
  public NativeSql nativeSql() {
    if (nativeSql == null) {
      throw new QuernException(
          ErrorCode.UNSUPPORTED, "Quern cannot read SQL that was written for " + name);
    }
    return nativeSql;
  }

  /**
   * Returns the script that the owner of some tables runs so that Quern sees their changes, or
   * empty if the engine needs none.
   *
   * @param versionsOnly whether to note only that a table changed, and not its rows
   */
  public Optional<String> captureScript(List<String> tables, boolean versionsOnly) {
    return Optional.empty();
  }

  public boolean supports(Capability capability) {
    return capabilities.contains(capability);
  }

  /** Whether the engine runs in this process, where no other server can reach its tables. */
  public boolean isEmbedded() {
    return this instanceof Embedded;
  }

  /** An engine that is reached over JDBC. */
  public abstract static non-sealed class Jdbc extends Connector {
    protected Jdbc(
        String name,
        Supplier<Dialect> dialect,
        Set<Capability> capabilities,
        @Nullable NativeSql nativeSql) {
      super(name, dialect, capabilities, nativeSql);
    }

    /** Returns a URL for messages, such as {@code jdbc:example://HOST:1234/DATABASE}. */
    public abstract String exampleUrl();

    /** Whether a URL names the same driver as the example does. */
    boolean accepts(String url) {
      return url.startsWith(
          exampleUrl().substring(0, exampleUrl().indexOf(':', "jdbc:".length()) + 1));
    }
  }

  /** The engine in Quern's own process. It is the default warehouse, and runs the local tier. */
  public abstract static non-sealed class Embedded extends Connector {
    protected Embedded(
        String name, Supplier<Dialect> dialect, Set<Capability> capabilities, NativeSql nativeSql) {
      super(name, dialect, capabilities, nativeSql);
    }

    /** Whether values of a type mean on this engine just what they do on any other. */
    public abstract boolean holds(DataType type);

    /** Starts an empty engine that will store at most {@code tableBytes} in memory. */
    public abstract LocalEngine openLocal(long tableBytes);

    /** Writes rows as a Parquet file, using one thread. */
    public abstract void writeParquet(
        Path file, List<Column> columns, Iterator<@Nullable Object[]> rows);
  }
}

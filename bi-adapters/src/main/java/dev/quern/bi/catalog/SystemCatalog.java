package dev.quern.bi.catalog;

import dev.quern.bi.backend.QuerySource;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.sql.SqlText;
import java.util.ServiceLoader;

/** Answers queries on {@code pg_catalog}, {@code information_schema} and {@code quern}. */
public interface SystemCatalog extends QuerySource, AutoCloseable {
  /** A connector that can run catalog queries. It is found by {@link ServiceLoader}. */
  interface Provider {
    SystemCatalog open(CatalogContents contents);
  }

  static SystemCatalog open(CatalogContents contents) {
    return ServiceLoader.load(Provider.class, Provider.class.getClassLoader())
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("No connector provides the system catalog"))
        .open(contents);
  }

  QueryKind kindOf(SqlText query);

  default boolean claims(SqlText query) {
    return kindOf(query) != QueryKind.VIEWS;
  }

  @Override
  void close();
}

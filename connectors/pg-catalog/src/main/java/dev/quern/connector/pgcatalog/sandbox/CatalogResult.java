package dev.quern.connector.pgcatalog.sandbox;

import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole answer to a catalog query. */
public record CatalogResult(
    List<PgType> parameters, List<ResultColumn> columns, List<@Nullable Object[]> rows) {}

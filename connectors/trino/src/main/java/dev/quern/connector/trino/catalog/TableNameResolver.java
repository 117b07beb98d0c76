package dev.quern.connector.trino.catalog;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Completes names with the catalog and schema of the URL, where it has them. */
public record TableNameResolver(@Nullable String catalog, @Nullable String schema) {
  private static final Pattern URL =
      Pattern.compile("jdbc:trino://[^/?]+(?:/([^/?]+))?(?:/([^/?]+))?/?(?:\\?.*)?");

  public static TableNameResolver of(String url) {
    Matcher parts = URL.matcher(url.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          "warehouse.url must have the form jdbc:trino://host:port/catalog/schema,"
              + " in which the catalog and the schema may be left out");
    }
    return new TableNameResolver(parts.group(1), parts.group(2));
  }

  public Optional<TrinoTableName> resolve(TableName name) {
    List<String> parts = name.parts();
    int last = parts.size() - 1;
    Optional<TrinoSchema> owner =
        parts.contains("") ? Optional.empty() : owner(parts.subList(0, last));
    return owner.map(found -> found.table(parts.get(last)));
  }

  /** Resolves the schema that {@code warehouse.schema} names. */
  public TrinoSchema storageSchema(String setting) {
    List<String> parts = List.of(setting.toLowerCase(Locale.ROOT).split("\\.", -1));
    Optional<TrinoSchema> found = owner(parts);
    if (found.isEmpty() || parts.contains("")) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          "warehouse.schema must be catalog.schema, or a schema of the catalog in warehouse.url, but is "
              + setting);
    }
    return found.get();
  }

  public QuernException unknown(TableName name) {
    String cause =
        resolve(name)
            .map(full -> "Trino shows Quern's user no " + full)
            .orElse("write catalog.schema.table, or put the parts left out in warehouse.url");
    return new QuernException(
        ErrorCode.UNKNOWN_TABLE, "table " + name + " does not exist: " + cause);
  }

  private Optional<TrinoSchema> owner(List<String> parts) {
    if (parts.size() == 2) {
      return Optional.of(new TrinoSchema(parts.get(0), parts.get(1)));
    }
    String name = parts.isEmpty() ? schema : parts.get(0);
    return parts.size() > 2 || catalog == null || name == null
        ? Optional.empty()
        : Optional.of(new TrinoSchema(catalog, name));
  }
}

package dev.quern.bi.superset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bi.superset.SupersetDataset.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * One database and its datasets in Superset's import format. The same views give the same bytes.
 * Identifiers derive from names, so a later import updates what an earlier one made.
 */
public record SupersetBundle(SupersetDatabase database, List<SupersetDataset> datasets) {
  private static final String FORMAT_VERSION = "1.0.0";
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  /** Superset may run a metric's SQL through Jinja, and no spelling suits both cases. */
  private static final Pattern TEMPLATE = Pattern.compile("\\{[{%#]");

  public byte[] zip() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      // With no "type", the pages for databases and for datasets both accept the bundle.
      add(zip, "metadata", new SupersetYaml().text("version", FORMAT_VERSION));
      add(zip, "databases/quern", connection());
      for (SupersetDataset dataset : datasets) {
        add(zip, "datasets/quern/" + fileName(dataset), dataset(dataset));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns what the bundle leaves out, and why. */
  public List<String> omissions() {
    List<String> omissions = new ArrayList<>();
    for (SupersetDataset dataset : datasets) {
      for (Field measure : dataset.measures()) {
        if (isTemplate(measure)) {
          omissions.add(
              "Left out measure '%s' of %s: Superset could run its name as a Jinja template."
                  .formatted(measure.name(), dataset.name()));
        }
      }
    }
    return omissions;
  }

  private SupersetYaml connection() {
    return new SupersetYaml()
        .text("database_name", database.name())
        .text("sqlalchemy_uri", database.sqlalchemyUri())
        .flag("expose_in_sqllab", true)
        .flag("allow_run_async", false)
        .flag("allow_ctas", false)
        .flag("allow_cvas", false)
        .flag("allow_dml", false)
        .flag("allow_csv_upload", false)
        .mapping("extra", new SupersetYaml())
        .text("uuid", databaseId())
        .text("version", FORMAT_VERSION);
  }

  private SupersetYaml dataset(SupersetDataset dataset) {
    List<Field> dimensions = dataset.dimensions();
    List<Field> measures = dataset.measures().stream().filter(each -> !isTemplate(each)).toList();
    Field time = dimensions.stream().filter(SupersetBundle::isTime).findFirst().orElse(null);
    return new SupersetYaml()
        .text("table_name", dataset.name())
        .text("schema", "public")
        .text("description", dataset.comment())
        .text("main_dttm_col", time == null ? null : time.name())
        .flag("filter_select_enabled", true)
        .list("metrics", measures.stream().map(SupersetBundle::metric).toList())
        .list("columns", dimensions.stream().map(SupersetBundle::column).toList())
        .text("uuid", datasetId(dataset))
        .text("database_uuid", databaseId())
        .text("version", FORMAT_VERSION);
  }

  private static SupersetYaml metric(Field measure) {
    return new SupersetYaml()
        .text("metric_name", measure.name())
        .text("verbose_name", measure.about().displayName())
        .text("description", measure.about().comment())
        .text("expression", "MEASURE(\"" + measure.name().replace("\"", "\"\"") + "\")")
        .text("d3format", NumberFormats.d3(measure.about().format()))
        .text("currency", NumberFormats.currency(measure.about().format()));
  }

  private static SupersetYaml column(Field dimension) {
    return new SupersetYaml()
        .text("column_name", dimension.name())
        .text("verbose_name", dimension.about().displayName())
        .text("description", dimension.about().comment())
        .text("type", sqlType(dimension.type()))
        .flag("is_dttm", isTime(dimension))
        .flag("is_active", true)
        .flag("groupby", true)
        .flag("filterable", true);
  }

  /** Spells a type as Superset does when it reads one from PostgreSQL. */
  private static String sqlType(String type) {
    return switch (type) {
      case "double" -> "DOUBLE PRECISION";
      case "timestamp" -> "TIMESTAMP WITHOUT TIME ZONE";
      case "timestamptz" -> "TIMESTAMP WITH TIME ZONE";
      case "text_array" -> "ARRAY";
      case "other" -> "TEXT";
      default -> type.replace("decimal", "numeric").replace(",", ", ").toUpperCase(Locale.ROOT);
    };
  }

  private static boolean isTime(Field dimension) {
    return dimension.type().equals("date") || dimension.type().startsWith("timestamp");
  }

  private static boolean isTemplate(Field measure) {
    return TEMPLATE.matcher(measure.name()).find();
  }

  /** Superset skips files whose names start with a dot or an underscore. */
  private String fileName(SupersetDataset dataset) {
    return dataset.name().matches("[A-Za-z0-9]\\w*") ? dataset.name() : datasetId(dataset);
  }

  private String databaseId() {
    return id(database.name());
  }

  private String datasetId(SupersetDataset dataset) {
    return id(databaseId() + "/" + dataset.name().toLowerCase(Locale.ROOT));
  }

  private static String id(String name) {
    return UUID.nameUUIDFromBytes(("quern/" + name).getBytes(UTF_8)).toString();
  }

  private static void add(ZipOutputStream zip, String name, SupersetYaml content)
      throws IOException {
    ZipEntry entry = new ZipEntry("quern/" + name + ".yaml");
    entry.setTimeLocal(FIXED_TIME);
    zip.putNextEntry(entry);
    zip.write(content.yaml().getBytes(UTF_8));
  }
}

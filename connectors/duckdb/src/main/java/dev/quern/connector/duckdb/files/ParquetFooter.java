package dev.quern.connector.duckdb.files;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.format.DataFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of a Parquet file. Its columns without members are its leaves, numbered from 0.
 *
 * @param schema the tree of columns in preorder, starting with a root
 * @param metadata the writer's notes on calendars and zones
 * @param filled the leaves that the statistics show to have values
 * @param uncounted the leaves for which the statistics do not say
 * @param old the leaves that may have dates before 1900
 * @param hasSignedBounds whether it has the legacy statistics, which compare all values and bytes
 *     as signed
 */
record ParquetFooter(
    long rows,
    String writer,
    List<Element> schema,
    Map<String, String> metadata,
    Set<Integer> filled,
    Set<Integer> uncounted,
    Set<Integer> old,
    boolean hasSignedBounds) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SPARK = "org.apache.spark.";
  private static final String QUERY =
      """
      SELECT parquet_file_metadata[1].file_name, to_json({
        'rows': parquet_file_metadata[1].num_rows,
        'writer': coalesce(parquet_file_metadata[1].created_by, ''),
        'schema': list_transform(parquet_schema, lambda e: {'name': e.name, 'members': coalesce(e.num_children, 0),
          'physicalType': coalesce(e.type, ''), 'engineType': coalesce(e.duckdb_type, ''),
          'precision': coalesce(e.precision, 0), 'logicalType': coalesce(e.logical_type, '')}),
        'marks': list_transform(parquet_kv_metadata, lambda e: [CAST(e.key AS VARCHAR), CAST(e.value[:64] AS VARCHAR)]),
        'leaves': list_transform(parquet_metadata, lambda e: {'leaf': e.column_id,
          'filled': e.stats_null_count < e.num_values, 'min': left(e.stats_min_value, 15),
          'signed': e.stats_min IS NOT NULL AND e.stats_min_value IS NULL})})
      FROM parquet_full_metadata(%s)
      """;

  private static final Pattern SINCE_1900 =
      Pattern.compile("(?:19(?!00)|[2-9]\\d)\\d\\d-\\d\\d-\\d\\d(?! \\(BC).*");

  record Element(
      String name,
      int members,
      String physicalType,
      String engineType,
      int precision,
      String logicalType) {
    boolean isInt96() {
      return physicalType.equals("INT96");
    }

    boolean isUnsigned() {
      return isInt96() || physicalType.endsWith("BYTE_ARRAY") || engineType.matches("U.*INT.*");
    }
  }

  /** Reads the footers of some files, and returns them by full path. */
  static Map<String, ParquetFooter> read(List<DataFile> files, MetadataQueries engine) {
    String paths =
        files.stream().map(file -> ScanSql.literal(file.path())).collect(joining(", ", "[", "]"));
    Map<String, ParquetFooter> footers = new HashMap<>();
    try (Rows rows = engine.query(QUERY.formatted(paths), List.of(DataType.TEXT, DataType.TEXT))) {
      for (var row = rows.next(); row != null; row = rows.next()) {
        footers.put(String.valueOf(row[0]), of(JSON.readTree(String.valueOf(row[1]))));
      }
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("The engine wrote this JSON", e);
    }
    return footers;
  }

  private static ParquetFooter of(JsonNode footer) throws JsonProcessingException {
    Map<String, String> metadata = new HashMap<>();
    footer
        .path("marks")
        .forEach(entry -> metadata.put(entry.path(0).asText(), entry.path(1).asText()));
    Set<Integer> filled = new HashSet<>();
    Set<Integer> old = new HashSet<>();
    Set<Integer> uncounted = new HashSet<>();
    boolean hasSignedBounds = false;
    for (JsonNode chunk : footer.path("leaves")) {
      hasSignedBounds |= chunk.path("signed").asBoolean();
      JsonNode hasValues = chunk.path("filled");
      if (hasValues.isNull() || hasValues.asBoolean()) {
        int leaf = chunk.path("leaf").asInt();
        (hasValues.isNull() ? uncounted : filled).add(leaf);
        if (!SINCE_1900.matcher(chunk.path("min").asText()).matches()) {
          old.add(leaf);
        }
      }
    }
    return new ParquetFooter(
        footer.path("rows").asLong(),
        footer.path("writer").asText(),
        List.of(JSON.treeToValue(footer.path("schema"), Element[].class)),
        metadata,
        filled,
        uncounted,
        old,
        hasSignedBounds);
  }

  /** Returns the correction for a leaf's dates or times, if the writer's calendar was Julian. */
  @Nullable JulianRebase rebase(int leaf, Element column) {
    // This follows Spark's own rule. Only its oldest releases state no version.
    boolean unversioned =
        writer.startsWith("parquet-mr") && metadata.containsKey(SPARK + "sql.parquet.row.metadata");
    String version = metadata.getOrDefault(SPARK + "version", unversioned ? "2." : "");
    boolean legacy =
        column.isInt96()
            ? metadata.containsKey(SPARK + "legacyINT96") || version.matches("(?:[12]|3\\.0)\\..*")
            : metadata.containsKey(SPARK + "legacyDateTime") || version.matches("[12]\\..*");
    if (!(legacy || "false".equals(metadata.get("writer.date.proleptic")))
        || !(column.isInt96() || old.contains(leaf))) {
      return null;
    }
    return new JulianRebase(
        TimeZone.getTimeZone(metadata.getOrDefault(SPARK + "timeZone", "UTC")).toZoneId());
  }
}

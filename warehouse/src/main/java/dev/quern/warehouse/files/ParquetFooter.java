package dev.quern.warehouse.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a Parquet file says of itself. Its columns without members are numbered from 0 as leaves.
 *
 * @param schema the tree of columns, each before its members, after a root
 * @param marks the writer's notes on calendars and zones
 * @param filled the leaves that the statistics show to have values
 * @param old the leaves that may have dates before 1900
 */
record ParquetFooter(
    long rows,
    String writer,
    List<Element> schema,
    Map<String, String> marks,
    Set<Integer> filled,
    Set<Integer> old) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SPARK = "org.apache.spark.";
  private static final String QUERY =
      """
      SELECT to_json({
        'rows': parquet_file_metadata[1].num_rows,
        'writer': coalesce(parquet_file_metadata[1].created_by, ''),
        'schema': list_transform(parquet_schema, lambda e: {'name': e.name, 'members': coalesce(e.num_children, 0),
          'physicalType': coalesce(e.type, ''), 'engineType': coalesce(e.duckdb_type, ''),
          'precision': coalesce(e.precision, 0), 'logicalType': coalesce(e.logical_type, '')}),
        'marks': list_transform(parquet_kv_metadata, lambda e: [CAST(e.key AS VARCHAR), CAST(e.value[:64] AS VARCHAR)]),
        'leaves': list_transform(parquet_metadata, lambda e: {'leaf': e.column_id,
          'filled': e.stats_null_count < e.num_values, 'min': left(e.stats_min_value, 15)})})
      FROM parquet_full_metadata(%s)
      """;

  private static final Pattern SINCE_1900 =
      Pattern.compile("(?:19(?!00)|[2-9]\\d)\\d\\d-\\d\\d-\\d\\d(?! \\(BC).*");

  /** A column or a group of them. */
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
  }

  static ParquetFooter read(DataFile file, Queries engine) throws IOException {
    JsonNode footer;
    try (Rows rows = engine.query(QUERY.formatted(file.literal()), List.of(DataType.TEXT))) {
      footer = JSON.readTree(String.valueOf(requireNonNull(rows.next())[0]));
    }
    Map<String, String> marks = new HashMap<>();
    footer.path("marks").forEach(mark -> marks.put(mark.path(0).asText(), mark.path(1).asText()));
    Set<Integer> filled = new HashSet<>();
    Set<Integer> old = new HashSet<>();
    for (JsonNode chunk : footer.path("leaves")) {
      if (chunk.path("filled").asBoolean()) {
        filled.add(chunk.path("leaf").asInt());
      }
      if (!SINCE_1900.matcher(chunk.path("min").asText()).matches()) {
        old.add(chunk.path("leaf").asInt());
      }
    }
    return new ParquetFooter(
        footer.path("rows").asLong(),
        footer.path("writer").asText(),
        List.of(JSON.treeToValue(footer.path("schema"), Element[].class)),
        marks,
        filled,
        old);
  }

  /** How the dates or instants of a leaf are put right, if the writer used the Julian calendar. */
  @Nullable JulianRebase rebase(int leaf, Element column) {
    String version = marks.getOrDefault(SPARK + "version", "");
    boolean bySpark = marks.keySet().stream().anyMatch(key -> key.startsWith(SPARK));
    // Spark's rule. Those of its releases that state no version are the oldest.
    boolean legacy =
        column.isInt96()
            ? marks.containsKey(SPARK + "legacyINT96")
                || (bySpark && version.matches("|[0-2]\\..*|3\\.0\\..*"))
            : marks.containsKey(SPARK + "legacyDateTime")
                || (bySpark && version.matches("|[0-2]\\..*"));
    if (!(legacy || "false".equals(marks.get("writer.date.proleptic")))
        || !(column.isInt96() || old.contains(leaf))) {
      return null;
    }
    return new JulianRebase(
        TimeZone.getTimeZone(marks.getOrDefault(SPARK + "timeZone", "UTC")).toZoneId());
  }
}

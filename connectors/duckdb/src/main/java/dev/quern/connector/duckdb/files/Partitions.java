package dev.quern.connector.duckdb.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.quern.connector.duckdb.csv.CellTypes;
import dev.quern.connector.duckdb.csv.MalformedFileException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.config.FileOptions;
import dev.quern.warehouse.jdbc.Sql;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Derives partition columns from the {@code key=value} folders above a table's files. */
final class Partitions {
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  /** These mean NULL to some writers, and text to those that use {@link #HIVE_NULL}. */
  private static final Set<String> NULL_WORDS = Set.of("", "NULL");

  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");
  private static final Pattern SPARE_ZERO = Pattern.compile(".*\\.\\d+0");

  private Partitions() {}

  /** One folder's column, and its value there. */
  record Value(FileColumn field, @Nullable String text) {
    /** Returns the value as SQL text, to be cast to the type that the column has in the table. */
    String sql(FileColumn column) {
      return text == null || (NULL_WORDS.contains(text) && !column.type().is(Kind.TEXT))
          ? "NULL"
          : Sql.text(text);
    }
  }

  private record Segment(String name, String text) {}

  /** Returns the files with their folders' values. Each column is typed from all of its values. */
  static List<FileContents> assign(TableName table, List<FileContents> files, FileOptions options) {
    List<Map<String, Segment>> folders =
        files.stream().map(file -> foldersOf(table, file)).toList();
    ListMultimap<String, Segment> byKey = ArrayListMultimap.create();
    folders.forEach(above -> above.forEach(byKey::put));
    Map<String, FileColumn> fields = new HashMap<>();
    Set<String> withHiveNull = new HashSet<>();
    for (String key : byKey.keySet()) {
      fields.put(key, field(byKey.get(key), options.columns().get(key)));
      if (byKey.get(key).stream().anyMatch(folder -> folder.text().equals(HIVE_NULL))) {
        withHiveNull.add(key);
      }
    }
    List<FileContents> assigned = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      FileContents file = files.get(i);
      Map<String, Value> values = new LinkedHashMap<>();
      StringBuilder reading = new StringBuilder();
      for (Map.Entry<String, Segment> folder : folders.get(i).entrySet()) {
        String key = folder.getKey();
        String text = folder.getValue().text();
        boolean isNull = text.equals(HIVE_NULL);
        if (NULL_WORDS.contains(text)) {
          isNull = !file.scan().followsHive() && !withHiveNull.contains(key);
          reading.append(isNull ? 'n' : 't');
        }
        values.put(key, new Value(requireNonNull(fields.get(key)), isNull ? null : text));
      }
      assigned.add(file.within(values, reading.toString()));
    }
    return assigned;
  }

  /** Returns a file's partition folders by column key. A column in the file hides a folder's. */
  private static Map<String, Segment> foldersOf(TableName table, FileContents contents) {
    Map<String, Segment> folders = new LinkedHashMap<>();
    List<String> path = List.of(contents.file().name().split("/", -1));
    // The path starts with "data" and the parts of the table's name.
    for (int i = 1 + table.parts().size(); i < path.size() - 1; i++) {
      String[] sides = path.get(i).split("=", 2);
      if (sides.length == 2 && !sides[0].isEmpty()) {
        Segment folder = new Segment(unescape(sides[0]), unescape(sides[1]));
        Segment outer = folders.put(folder.name().toLowerCase(Locale.ROOT), folder);
        if (outer != null && !outer.text().equals(folder.text())) {
          throw contents.file().unreadable("its folders give '" + folder.name() + "' two values");
        }
      }
    }
    contents.fields().forEach(field -> folders.remove(field.key()));
    return folders;
  }

  private static FileColumn field(List<Segment> folders, @Nullable DataType declared) {
    String name = folders.get(0).name();
    Set<String> texts =
        folders.stream()
            .map(Segment::text)
            .filter(text -> !text.equals(HIVE_NULL) && !NULL_WORDS.contains(text))
            .collect(Collectors.toSet());
    return FileColumn.of(
        name,
        DataType.TEXT.equals(declared) ? DataType.TEXT : type(name, texts),
        FileColumn.Origin.INFERRED);
  }

  /** Infers a type as for CSV, but picks text wherever another type would merge two folders. */
  private static DataType type(String name, Set<String> texts) {
    // No writer of numbers puts a plus in a folder's name.
    if (texts.stream().anyMatch(text -> text.startsWith("+"))) {
      return DataType.TEXT;
    }
    CellTypes types = new CellTypes();
    texts.forEach(types::add);
    try {
      DataType type = types.type(name);
      long values = texts.stream().map(text -> CellTypes.value(text, type)).distinct().count();
      boolean onlyWords =
          type.is(Kind.DOUBLE) && texts.stream().allMatch(text -> text.matches("\\D+"));
      return values < texts.size() || onlyWords || (type.is(Kind.DECIMAL) && areVersions(texts))
          ? DataType.TEXT
          : type;
    } catch (MalformedFileException noOtherTypeHoldsAll) {
      return DataType.TEXT;
    }
  }

  /** Spots versions such as 1.9 and 1.10. Real numbers have one scale, or no trailing zeros. */
  private static boolean areVersions(Set<String> numbers) {
    return numbers.stream().anyMatch(SPARE_ZERO.asMatchPredicate())
        && numbers.stream().map(number -> new BigDecimal(number).scale()).distinct().count() > 1;
  }

  /** Escapes that are not UTF-8 stay as written, since all of them would decode alike. */
  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            run -> {
              String decoded = URLDecoder.decode(run.group(), StandardCharsets.UTF_8);
              return Matcher.quoteReplacement(
                  decoded.indexOf('\uFFFD') < 0 ? decoded : run.group());
            });
  }
}

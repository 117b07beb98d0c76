package dev.quern.connector.duckdb.files;

import dev.quern.connector.duckdb.csv.MalformedFileException;
import dev.quern.warehouse.config.FileOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Catches a column that has one name in some files and another in the rest. */
final class RenameDetector {
  private RenameDetector() {}

  /**
   * Returns, by column key, why a column cannot be read. Two columns look like one renamed column
   * if no file has both, their types agree and one has no stated type.
   */
  static Map<String, String> faults(List<FileContents> files, FileOptions options) {
    Map<Set<String>, FileContents> headers = new LinkedHashMap<>();
    for (FileContents file : files) {
      Set<String> keys = new HashSet<>(file.folders().keySet());
      file.fields().forEach(field -> keys.add(field.key()));
      if (file.rows() > 0) {
        headers.putIfAbsent(keys, file);
      }
    }
    Map<String, String> faults = new HashMap<>();
    List<FileContents> distinct = List.copyOf(headers.values());
    for (int later = 1; later < distinct.size(); later++) {
      for (FileContents earlier : distinct.subList(0, later)) {
        compare(earlier, distinct.get(later), headers.keySet(), options, faults);
      }
    }
    return faults;
  }

  private static void compare(
      FileContents earlier,
      FileContents later,
      Set<Set<String>> headers,
      FileOptions options,
      Map<String, String> faults) {
    for (FileColumn lost : only(earlier, later)) {
      for (FileColumn gained : only(later, earlier)) {
        List<String> both = List.of(lost.key(), gained.key());
        if (TypeWidening.merge(lost, gained).isPresent()
            && lost.type().isNumber() == gained.type().isNumber()
            && headers.stream().noneMatch(header -> header.containsAll(both))
            && !options.columns().keySet().containsAll(both)) {
          String cause =
              "its header has column '%s' and lacks '%s', which %s has; give them one name or, if they are two columns, list both under 'columns'"
                      .formatted(gained.name(), lost.name(), earlier.file().name())
                  + MalformedFileException.WHERE;
          both.forEach(key -> faults.putIfAbsent(key, FileErrors.columnFault(later.file(), cause)));
        }
      }
    }
  }

  private static List<FileColumn> only(FileContents file, FileContents other) {
    return file.fields().stream().filter(field -> field.findIn(other.fields()).isEmpty()).toList();
  }
}

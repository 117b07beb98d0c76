package dev.quern.migration.comparison;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Matches a table's columns with those of a view or query by name, ignoring case, spaces and
 * underscores.
 *
 * @param mapped the matches that the user gave, by the name of the table's column
 */
record ColumnMatcher(
    TableName table, List<Column> columns, Map<String, String> mapped, List<String> ignored) {
  /** Returns the {@code offered} name for each column that is not ignored, in the table's order. */
  Map<Column, String> match(List<String> offered, String owner) {
    Map<Column, String> wanted = new HashMap<>();
    mapped.forEach((column, name) -> wanted.put(column(column), name));
    Set<Column> skipped = new HashSet<>();
    for (String name : ignored) {
      if (!alike(name, names()).isEmpty() || alike(name, offered).isEmpty()) {
        skipped.add(column(name));
      }
    }
    Map<Column, String> partners = new LinkedHashMap<>();
    List<String> faults = new ArrayList<>();
    for (Column column : columns) {
      if (skipped.contains(column)) {
        continue;
      }
      String name = wanted.getOrDefault(column, column.name());
      List<String> found = alike(name, offered);
      if (found.size() == 1) {
        partners.put(column, found.get(0));
      } else if (found.isEmpty()) {
        faults.add(
            "'%s' matches nothing in %s%s"
                .formatted(name, owner, Suggestions.didYouMean(name, offered)));
      } else {
        faults.add("'%s' could be '%s'".formatted(name, String.join("' or '", found)));
      }
    }
    if (!faults.isEmpty()) {
      throw new QuernException(
          ErrorCode.UNKNOWN_COLUMN,
          "table %s has unmatched columns:\n  %s\nMatch each with --map COLUMN=NAME, or leave it out with --ignore COLUMN"
              .formatted(table, String.join("\n  ", faults)));
    }
    if (partners.isEmpty()) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST, "every column of " + table + " is ignored");
    }
    return partners;
  }

  /** Fails if a query has a column that is neither matched nor ignored. */
  void requireAll(List<String> offered, Collection<String> matched) {
    List<String> left = new ArrayList<>(offered);
    left.removeAll(matched);
    ignored.forEach(name -> left.removeAll(alike(name, offered)));
    if (!left.isEmpty()) {
      throw new QuernException(
          ErrorCode.UNKNOWN_COLUMN,
          "table %s lacks the query's '%s'; use --map COLUMN=NAME or --ignore NAME"
              .formatted(table, String.join("', '", left)));
    }
  }

  private Column column(String name) {
    List<String> found = alike(name, names());
    if (found.size() != 1) {
      throw new QuernException(
          ErrorCode.UNKNOWN_COLUMN,
          "table %s has no column '%s'%s"
              .formatted(table, name, Suggestions.didYouMean(name, names())));
    }
    return columns.get(names().indexOf(found.get(0)));
  }

  private List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  private static List<String> alike(String name, List<String> names) {
    List<String> same = names.stream().filter(name::equalsIgnoreCase).toList();
    return same.isEmpty()
        ? names.stream().filter(other -> bare(other).equalsIgnoreCase(bare(name))).toList()
        : same;
  }

  private static String bare(String name) {
    return name.replaceAll("[\\s_]", "");
  }
}

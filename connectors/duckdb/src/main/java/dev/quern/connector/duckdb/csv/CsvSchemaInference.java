package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.config.FileOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Infers each column's type and notation from all the CSV files of a table. */
public final class CsvSchemaInference {
  private final FileOptions options;
  private final NullSpellings nulls;
  private final Map<String, ValueKind> kinds = new HashMap<>();
  private final Set<Integer> dateOrders = new HashSet<>();
  private final Map<Character, Set<Integer>> marksByDelimiter = new HashMap<>();

  public CsvSchemaInference(List<CsvProfile> files, FileOptions options) {
    this.options = options;
    this.nulls = NullSpellings.of(options);
    files.stream()
        .flatMap(file -> file.columns().stream())
        .collect(Collectors.groupingBy(ColumnProfile::key))
        .forEach(
            (key, columns) -> {
              DataType declared = options.columns().get(key);
              (declared == null ? ColumnKinds.infer(columns) : ValueKind.of(declared))
                  .ifPresent(kind -> kinds.put(key, kind));
            });
    for (CsvProfile file : files) {
      dateOrders.addAll(evidence(file, ValueKind.DATE));
      marksByDelimiter
          .computeIfAbsent(file.delimiter(), unused -> new HashSet<>())
          .addAll(evidence(file, ValueKind.NUMBER));
    }
  }

  /** Returns how the columns of one of the table's files are read. */
  public List<CsvColumn> of(CsvProfile file) {
    return file.columns().stream().map(column -> read(file, column)).toList();
  }

  private CsvColumn text(ColumnProfile column) {
    boolean known =
        column.values > 0
            || column.hasPlaceholders
            || column.hasQuotedNullWords
            || options.columns().containsKey(column.key());
    return new CsvColumn(
        column.name,
        known ? DataType.TEXT : DataType.UNKNOWN,
        (cell, quoted) -> nulls.inText(cell, quoted) || (!known && !cell.isEmpty()) ? null : cell,
        column.hasNullWords || (!known && column.hasPadding),
        0,
        null);
  }

  private CsvColumn read(CsvProfile file, ColumnProfile column) {
    ValueKind kind = kinds.get(column.key());
    if (kind == null) {
      return text(column);
    }
    NotationCandidates candidates = column.as(kind);
    OptionalInt choice = candidates.leader();
    if (choice.isEmpty()) {
      choice =
          candidates.firstAmbiguous == null ? OptionalInt.of(0) : settle(file, candidates, kind);
    }
    NotationCandidates.Stats stats = candidates.notations.get(choice.orElse(0));
    DataType declared = options.columns().get(column.key());
    DataType type;
    try {
      type = declared == null ? stats.types.type(column.name) : declared;
    } catch (MalformedFileException e) {
      return faulty(
          column,
          kind == ValueKind.DATE ? DataType.TIMESTAMP : DataType.DOUBLE,
          String.valueOf(e.getMessage()));
    }
    CsvCell culprit = choice.isEmpty() ? candidates.firstAmbiguous : stats.firstMisfit;
    if (culprit == null) {
      return new CsvColumn(
          column.name,
          type,
          (cell, quoted) -> standardize(cell, stats.notation),
          stats.rewrites || column.hasNullWords || column.hasPlaceholders || column.hasPadding,
          choice.orElse(0),
          null);
    }
    String cause =
        choice.isEmpty() || DateNotation.hasShortYear(culprit.value())
            ? ", which can be read in more than one way; set " + kind.option
            : ", which is not "
                + (declared == null ? kind.noun + " like the other values" : "of type " + declared)
                + "; correct it, or list it in 'null_values', or give the column the type text under 'columns',";
    DataType shown = type.equals(DataType.UNKNOWN) && kind == ValueKind.DATE ? DataType.DATE : type;
    return faulty(
        column, shown, culprit.describe(column.name) + cause + MalformedFileException.WHERE);
  }

  private static CsvColumn faulty(ColumnProfile column, DataType shown, String fault) {
    return new CsvColumn(column.name, shown, (cell, quoted) -> null, false, -1, fault);
  }

  /** Picks the notation of a column whose own values fit both. */
  private OptionalInt settle(CsvProfile file, NotationCandidates candidates, ValueKind kind) {
    if (kind == ValueKind.DATE) {
      return only(dateOrders);
    }
    Set<Integer> marks = evidence(file, kind);
    if (marks.isEmpty()) {
      marks = marksByDelimiter.getOrDefault(file.delimiter(), Set.of());
    }
    // Outside files with semicolons, 1.234 is a decimal unless something speaks against it.
    if (file.delimiter() != ';' && !candidates.notations.get(0).rewrites) {
      return marks.contains(1) ? OptionalInt.empty() : OptionalInt.of(0);
    }
    return only(marks);
  }

  /** Returns the indexes of the notations that some column of a file is certainly written in. */
  private Set<Integer> evidence(CsvProfile file, ValueKind kind) {
    return file.columns().stream()
        .filter(column -> kinds.get(column.key()) == kind)
        .flatMap(column -> column.as(kind).leader().stream().boxed())
        .collect(Collectors.toSet());
  }

  private static OptionalInt only(Set<Integer> choices) {
    return choices.size() == 1 ? OptionalInt.of(choices.iterator().next()) : OptionalInt.empty();
  }

  private @Nullable String standardize(String cell, Notation notation) {
    String value = CellTypes.trim(cell);
    return value.isEmpty()
            || nulls.anywhere().contains(value)
            || nulls.outsideText().contains(value)
        ? null
        : Objects.requireNonNullElse(notation.standardize(value), value);
  }
}

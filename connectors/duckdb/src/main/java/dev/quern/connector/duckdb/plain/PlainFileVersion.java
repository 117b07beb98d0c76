package dev.quern.connector.duckdb.plain;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.FileInspector.InspectedFile;
import dev.quern.warehouse.format.FileInspector.Inspection;
import dev.quern.warehouse.format.TableVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One version of a table of plain files. A change is a set of added and lost files. */
record PlainFileVersion(
    TableName table,
    Inspection inspection,
    List<Column> columns,
    List<InspectedFile> contents,
    List<DataFile> files,
    FileCheckpoint state,
    String version,
    String relation)
    implements TableVersion {
  static PlainFileVersion of(TableName table, Inspection inspection) {
    List<InspectedFile> contents = inspection.files();
    List<DataFile> files = contents.stream().map(InspectedFile::file).toList();
    FileCheckpoint state = FileCheckpoint.of(inspection);
    String version = state.version();
    String relation = inspection.relation(version);
    return new PlainFileVersion(
        table, inspection, inspection.columns(), contents, files, state, version, relation);
  }

  @Override
  public TableSize size() {
    return new TableSize(rows(contents), files.stream().mapToLong(DataFile::bytes).sum());
  }

  @Override
  public String checkpoint() {
    return state.text();
  }

  @Override
  public boolean mayChangeWhileRead() {
    return true;
  }

  @Override
  public Feed feed() {
    return Feed.PARTS;
  }

  @Override
  public String relationByPart() {
    return slice(contents).relation();
  }

  @Override
  public Change changesSince(String earlier) {
    return FileCheckpoint.parse(earlier)
        .map(this::compare)
        .orElseGet(() -> new Change.Unknown(table + " was last read by another engine or release"));
  }

  private Change compare(FileCheckpoint earlier) {
    List<InspectedFile> added = contents.stream().filter(file -> earlier.lacks(file)).toList();
    Map<String, String> lost = new TreeMap<>(earlier.stamps());
    lost.entrySet().removeAll(state.stamps().entrySet());
    // A change of columns is ignored here, since a rollup that reads a changed column is rebuilt
    // anyway.
    if (!earlier.options().equals(state.options())) {
      return new Change.Unknown("the read options of " + table + " changed");
    }
    if (lost.isEmpty()) {
      List<InspectedFile> kept = contents.stream().filter(file -> !earlier.lacks(file)).toList();
      return added.isEmpty()
          ? new Change.None()
          : new Change.Appended(slice(added), slice(kept).relation(), describe(added));
    }
    String first = lost.keySet().iterator().next();
    long others =
        Stream.concat(lost.keySet().stream(), added.stream().map(file -> file.file().name()))
                .distinct()
                .count()
            - 1;
    return new Change.Replaced(
        slice(added),
        lost.entrySet().stream()
            .map(file -> FileCheckpoint.part(file.getKey(), file.getValue()))
            .collect(Collectors.toSet()),
        first
            + (state.stamps().containsKey(first) ? " was rewritten" : " was removed")
            + (others > 0 ? ", and " + others + " more changed" : ""));
  }

  private Change.Slice slice(List<InspectedFile> some) {
    Map<DataFile, Long> parts = new HashMap<>();
    for (InspectedFile file : some) {
      parts.put(file.file(), FileCheckpoint.part(file.file().name(), FileCheckpoint.stamp(file)));
    }
    return new Change.Slice(inspection.relationByPart(version, parts), rows(some));
  }

  private static long rows(List<InspectedFile> some) {
    return some.stream().mapToLong(InspectedFile::rows).sum();
  }

  private static String describe(List<InspectedFile> added) {
    return "new file "
        + added.get(0).file().name()
        + (added.size() > 1 ? " and " + (added.size() - 1) + " more" : "");
  }
}

package dev.quern.connector.duckdb.files;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.config.ReadOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table as one list of files. */
public final class FileSnapshot implements Snapshot {
  private final TableName table;
  private final List<FileColumn> fields;
  private final List<Column> columns;
  private final List<FileContents> contents;
  private final List<DataFile> files;
  private final FileCheckpoint checkpoint;
  private final String version;
  private final String relation;

  FileSnapshot(
      TableName table, List<FileColumn> fields, List<FileContents> contents, ReadOptions options) {
    this.table = table;
    this.fields = fields;
    this.columns = fields.stream().map(FileColumn::column).toList();
    this.contents = contents;
    this.files = contents.stream().map(FileContents::file).toList();
    this.checkpoint = FileCheckpoint.of(fields, contents, options);
    this.version = checkpoint.version();
    this.relation = relationOver(contents);
  }

  @Override
  public TableName table() {
    return table;
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public String relation() {
    return relation;
  }

  @Override
  public TableSize size() {
    return new TableSize(rows(contents), files.stream().mapToLong(DataFile::bytes).sum());
  }

  @Override
  public String checkpoint() {
    return checkpoint.text();
  }

  @Override
  public boolean isVersioned() {
    return true;
  }

  @Override
  public boolean outlivesSession() {
    return true;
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

  public Change changesSince(String earlier) {
    return FileCheckpoint.parse(earlier)
        .map(this::compare)
        .orElseGet(() -> new Change.Unknown(table + " was last read by another engine or release"));
  }

  private Change compare(FileCheckpoint earlier) {
    List<FileContents> added = contents.stream().filter(file -> earlier.lacks(file)).toList();
    Map<String, String> lost = new TreeMap<>(earlier.stamps());
    lost.entrySet().removeAll(checkpoint.stamps().entrySet());
    // Other columns may come and go: whoever reads one whose type has changed starts afresh anyway.
    if (!earlier.options().equals(checkpoint.options())) {
      return new Change.Unknown("the read options of " + table + " changed");
    }
    if (lost.isEmpty()) {
      List<FileContents> kept = contents.stream().filter(file -> !earlier.lacks(file)).toList();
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
            + (checkpoint.stamps().containsKey(first) ? " was rewritten" : " was removed")
            + (others > 0 ? ", and " + others + " more changed" : ""));
  }

  private Change.Slice slice(List<FileContents> some) {
    return new Change.Slice(
        "(" + marker() + " " + new ScanSql(fields).selectByPart(some) + ")", rows(some));
  }

  List<FileColumn> fields() {
    return fields;
  }

  List<FileContents> contents() {
    return contents;
  }

  List<DataFile> files() {
    return files;
  }

  boolean isReadBy(String sql) {
    return sql.contains(marker());
  }

  private String relationOver(List<FileContents> some) {
    return "(" + marker() + " " + new ScanSql(fields).select(some) + ")";
  }

  /** Lets a failed statement be traced to its files, whichever session pinned them. */
  private String marker() {
    return "/* version " + version + " */";
  }

  private static long rows(List<FileContents> some) {
    return some.stream().mapToLong(FileContents::rows).sum();
  }

  private static String describe(List<FileContents> added) {
    return "new file "
        + added.get(0).file().name()
        + (added.size() > 1 ? " and " + (added.size() - 1) + " more" : "");
  }
}

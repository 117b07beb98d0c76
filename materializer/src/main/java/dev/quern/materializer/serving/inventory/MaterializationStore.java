package dev.quern.materializer.serving.inventory;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.quern.materializer.serving.inventory.Generation.SourceMark;
import dev.quern.model.table.TableName;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.TableSize;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** Reads and writes materializations, each together with its generation's source marks. */
public final class MaterializationStore {
  private static final String INSERT =
      """
      INSERT INTO materializations (view_name, name, revision, origin, spec, fingerprint,
        created_at, dormant_since, stored_table, row_count, byte_count, as_of)
      VALUES (:view, :name, :revision, :origin, :spec, :fingerprint,
        :createdAt, :dormantSince, :table, :rows, :bytes, :asOf)
      """;
  private static final String REPLACE =
      """
      UPDATE materializations
      SET revision = :revision, origin = :origin, spec = :spec, fingerprint = :fingerprint,
        created_at = :createdAt, dormant_since = :dormantSince,
        stored_table = :table, row_count = :rows, byte_count = :bytes, as_of = :asOf
      WHERE view_name = :view AND name = :name AND revision = :expected
      """;
  private static final String WHERE_KEY = " WHERE view_name = ? AND name = ?";

  private final StateDatabase state;

  private final Consumer<Handle> fence;

  public MaterializationStore(StateDatabase state) {
    this(state, db -> {});
  }

  private MaterializationStore(StateDatabase state, Consumer<Handle> fence) {
    this.state = state;
    this.fence = fence;
  }

  /** Returns a store that undoes each change unless {@code check} passes just before the commit. */
  public MaterializationStore fenced(Consumer<Handle> check) {
    return new MaterializationStore(state, check);
  }

  /** Returns all the rows, reading in full only those that differ from {@code known}. */
  public Map<MaterializationKey, MaterializationRow> since(
      Map<MaterializationKey, MaterializationRow> known) {
    return state.transaction(
        db ->
            db.select(
                    "SELECT view_name, name, revision FROM materializations ORDER BY created_at, name")
                .map((row, context) -> read(db, key(row), row.getString("revision"), known))
                .collect(toImmutableMap(MaterializationRow::key, row -> row)));
  }

  private static MaterializationRow read(
      Handle db,
      MaterializationKey key,
      String revision,
      Map<MaterializationKey, MaterializationRow> known) {
    MaterializationRow same = known.get(key);
    return same != null && same.revision().equals(revision)
        ? same
        : select(db, "materializations", key).map((row, context) -> read(db, row)).one();
  }

  private static Query select(Handle db, String table, MaterializationKey key) {
    return db.select("SELECT * FROM " + table + WHERE_KEY, key.view(), key.name());
  }

  private static MaterializationKey key(ResultSet row) throws SQLException {
    return new MaterializationKey(row.getString("view_name"), row.getString("name"));
  }

  public void insert(MaterializationRow row) {
    state.write(
        db -> {
          bind(db.createUpdate(INSERT), row).execute();
          writeMarks(db, row);
          fence.accept(db);
        });
  }

  /** Writes all of {@code next} if the stored row is still at {@code revision}, else nothing. */
  public boolean replace(String revision, MaterializationRow next) {
    return state.transaction(
        db -> {
          if (bind(db.createUpdate(REPLACE), next).bind("expected", revision).execute() == 0) {
            return false;
          }
          db.execute("DELETE FROM source_marks" + WHERE_KEY, next.key().view(), next.key().name());
          db.execute("DELETE FROM aid_tables" + WHERE_KEY, next.key().view(), next.key().name());
          writeMarks(db, next);
          fence.accept(db);
          return true;
        });
  }

  public void delete(MaterializationKey key) {
    state.write(
        db -> {
          db.execute("DELETE FROM materializations" + WHERE_KEY, key.view(), key.name());
          fence.accept(db);
        });
  }

  private static Update bind(Update update, MaterializationRow row) {
    Generation built = row.generation();
    Instant dormantSince = row.dormantSince();
    return update
        .bindMethods(row)
        .bindMethods(row.key())
        .bind("createdAt", row.createdAt().toEpochMilli())
        .bind("dormantSince", dormantSince == null ? null : dormantSince.toEpochMilli())
        .bind("table", built == null ? null : built.table())
        .bind("rows", built == null ? null : built.size().rows())
        .bind("bytes", built == null ? null : built.size().bytes())
        .bind("asOf", built == null ? null : built.asOf().toEpochMilli());
  }

  private static void writeMarks(Handle db, MaterializationRow row) {
    Generation built = row.generation();
    if (built == null) {
      return;
    }
    MaterializationKey key = row.key();
    PreparedBatch marks = db.prepareBatch("INSERT INTO source_marks VALUES (?, ?, ?, ?, ?)");
    built
        .sources()
        .forEach(
            (table, mark) ->
                marks.add(
                    key.view(), key.name(), encode(table), mark.version(), mark.checkpoint()));
    marks.execute();
    PreparedBatch tables = db.prepareBatch("INSERT INTO aid_tables VALUES (?, ?, ?, ?, ?, ?)");
    for (var auxiliary : built.auxiliaryTables().entrySet()) {
      String table = auxiliary.getValue().name();
      TableSize size = auxiliary.getValue().size();
      tables.add(key.view(), key.name(), auxiliary.getKey(), table, size.rows(), size.bytes());
    }
    tables.execute();
  }

  private static StoredTable readTable(ResultSet row) throws SQLException {
    return new StoredTable(
        row.getString("stored_table"),
        new TableSize(row.getLong("row_count"), row.getLong("byte_count")));
  }

  private static MaterializationRow read(Handle db, ResultSet row) throws SQLException {
    MaterializationKey key = key(row);
    return new MaterializationRow(
        key,
        row.getString("revision"),
        Origin.valueOf(row.getString("origin")),
        row.getString("spec"),
        row.getString("fingerprint"),
        Instant.ofEpochMilli(row.getLong("created_at")),
        row.getObject("dormant_since") == null
            ? null
            : Instant.ofEpochMilli(row.getLong("dormant_since")),
        readGeneration(db, key, row));
  }

  private static @Nullable Generation readGeneration(
      Handle db, MaterializationKey key, ResultSet row) throws SQLException {
    if (row.getString("stored_table") == null) {
      return null;
    }
    return new Generation(
        readTable(row),
        Instant.ofEpochMilli(row.getLong("as_of")),
        select(db, "source_marks", key)
            .map(
                (mark, context) ->
                    Map.entry(decode(mark.getString("source_table")), readMark(mark)))
            .collectToMap(Map.Entry::getKey, Map.Entry::getValue),
        select(db, "aid_tables", key)
            .map((table, context) -> Map.entry(table.getString("role"), readTable(table)))
            .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static SourceMark readMark(ResultSet row) throws SQLException {
    return new SourceMark(row.getString("version"), row.getString("checkpoint"));
  }

  /** A part of a name may hold a dot, or any other separator. */
  private static String encode(TableName table) {
    return table.parts().stream().map(part -> URLEncoder.encode(part, UTF_8)).collect(joining("/"));
  }

  private static TableName decode(String text) {
    return new TableName(
        Arrays.stream(text.split("/", -1)).map(part -> URLDecoder.decode(part, UTF_8)).toList());
  }
}

package dev.quern.materializer.refresh.build;

import static java.util.stream.Collectors.joining;

import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** What has happened to each source of a materialization since its generation. */
record SourceChanges(Map<TableName, Change> byTable) {
  static SourceChanges since(Generation generation, BuildContext context) {
    Map<TableName, Change> changes = new TreeMap<>(Comparator.comparing(TableName::toString));
    for (Snapshot now : context.sources.snapshots(generation.sources().keySet())) {
      changes.put(now.table(), change(generation.mark(now.table()), now, context.session));
    }
    changes.values().removeIf(Change.None.class::isInstance);
    return new SourceChanges(changes);
  }

  private static Change change(Generation.SourceMark mark, Snapshot now, Session session) {
    if (!now.isVersioned() || !mark.isVersioned()) {
      return new Change.Unknown("it has no version");
    }
    return now.version().equals(mark.version())
        ? new Change.None()
        : session.changes(now, mark.checkpoint());
  }

  boolean isEmpty() {
    return byTable.isEmpty();
  }

  Change of(TableName table) {
    return byTable.getOrDefault(table, new Change.None());
  }

  boolean touch(ViewSource source) {
    return !Collections.disjoint(byTable.keySet(), source.tables().keySet());
  }

  String description() {
    return byTable.entrySet().stream()
        .map(change -> change.getKey() + ": " + describe(change.getValue()))
        .collect(joining("; "));
  }

  private static String describe(Change change) {
    if (change instanceof Change.Appended appended) {
      return appended.description();
    } else if (change instanceof Change.Edited edited) {
      return edited.description();
    } else if (change instanceof Change.Replaced replaced) {
      return replaced.description();
    } else if (change instanceof Change.Untracked untracked) {
      return untracked.reason();
    }
    return ((Change.Unknown) change).reason();
  }
}

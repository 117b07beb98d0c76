package dev.quern.connector.postgres.version;

import static java.util.stream.Collectors.joining;

import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A relation, listed first, with its partitions or children and the parents that write to them. */
record TableHierarchy(List<Member> members) {
  private static final String QUERY = SqlResources.read("hierarchy.sql");

  /**
   * One row of {@code hierarchy.sql}.
   *
   * @param isRead false for a parent, whose own rows are not among the root's
   * @param queryTree null unless it is a view
   */
  record Member(
      long oid,
      String name,
      String kind,
      boolean isRead,
      @Nullable String queryTree,
      Storage storage,
      Access access,
      Triggers triggers) {}

  /**
   * How a relation's rows are stored.
   *
   * @param definition changes with its storage, its columns and its query
   * @param replaced whether it was truncated, rewritten or renamed after the transaction began
   * @param layout the names of its columns in order; empty if a trigger cannot see them all
   * @param columnsEver how many columns it has had, dropped ones included
   * @param isExternal whether an extension stores its rows, so that a scan may miss a change
   */
  record Storage(
      String definition,
      boolean replaced,
      long bytes,
      String layout,
      long columnsEver,
      boolean isExternal) {}

  /** What this login may read of a relation and of its log. */
  record Access(
      boolean scannable, boolean hasPolicies, boolean isFiltered, boolean logIsReadable) {}

  /**
   * Quern's triggers on a relation.
   *
   * @param watch changes whenever the trigger that counts commits is altered; null unless it is
   *     sure to fire
   * @param capture like {@code watch}, for the triggers that log rows
   * @param isReplicated whether logical replication may write to it, which fires no statement
   *     trigger
   * @param logsWholeRows whether an earlier release installed the capture
   */
  record Triggers(
      @Nullable String watch,
      @Nullable String capture,
      boolean isReplicated,
      boolean logsWholeRows) {}

  /**
   * What the version trigger's log holds for a hierarchy.
   *
   * @param epoch changes when the log of rows has a gap, as after a crash
   */
  record Commits(String version, String epoch) {}

  static TableHierarchy of(long root, JdbcRunner statements) {
    String sql = QUERY.replace(":root", Long.toString(root));
    return new TableHierarchy(statements.lookUp(sql).stream().map(TableHierarchy::member).toList());
  }

  Member root() {
    return members.get(0);
  }

  boolean isView() {
    return root().queryTree() != null;
  }

  /** Returns false for foreign tables, sequences, extensions' storage and the catalog. */
  boolean changesOnlyByCommits() {
    return !root().name().startsWith("pg_catalog.")
        && members.stream()
            .filter(Member::isRead)
            .allMatch(
                member ->
                    Set.of("r", "p", "m", "v").contains(member.kind())
                        && !member.storage().isExternal());
  }

  String definition() {
    return members.stream()
        .filter(Member::isRead)
        .map(member -> member.storage().definition())
        .collect(joining(";"));
  }

  long bytes() {
    return members.stream().mapToLong(member -> member.storage().bytes()).sum();
  }

  <T> List<T> each(Function<Member, T> property) {
    return members.stream().map(property).toList();
  }

  /** Returns why the log would miss some changed rows, and what would help. */
  Optional<String> obstacleToCapture() {
    if (!Set.of("r", "p").contains(root().kind())) {
      return Optional.of("a view's changes cannot be captured; use its tables as sources");
    }
    if (!members.stream().allMatch(Member::isRead)) {
      return Optional.of("it can be written through a parent table; capture and use that one");
    }
    if (anyTriggers(Triggers::isReplicated)) {
      return Optional.of("logical replication may write to it, which capture does not see");
    }
    if (anyTriggers(triggers -> triggers.capture() == null || triggers.watch() == null)) {
      return Optional.of(
          "its changes are not captured; have its owner run the output of: quern watch-sql "
              + root().name());
    }
    if (!members.stream().allMatch(member -> member.access().logIsReadable())) {
      return Optional.of("reading its captured changes needs SELECT on the whole table");
    }
    if (root().storage().layout().isEmpty()
        || Set.copyOf(each(member -> member.storage().layout())).size() > 1) {
      return Optional.of(
          "capture needs stored columns, in the same order in all partitions and child tables");
    }
    return Optional.empty();
  }

  /** Returns empty if a write can bypass the trigger, or a crash has left its log empty. */
  Optional<Commits> commits(JdbcRunner statements) {
    if (anyTriggers(triggers -> triggers.watch() == null || triggers.isReplicated())) {
      return Optional.empty();
    }
    String sql =
        "SELECT sum(weight), %s FROM quern_watch.commits WHERE source IN (%s)"
            .formatted(
                root().triggers().logsWholeRows() ? "''" : "min(since) || ' ' || sum(bypasses)",
                members.stream().map(member -> Long.toString(member.oid())).collect(joining(",")));
    MetadataRow sum = statements.lookUp(sql).get(0);
    return sum.isNull(0)
        ? Optional.empty()
        : Optional.of(
            new Commits(
                sum.text(0) + members.stream().map(member -> member.triggers().watch()).toList(),
                sum.text(1)));
  }

  private boolean anyTriggers(Predicate<Triggers> test) {
    return members.stream().map(Member::triggers).anyMatch(test);
  }

  private static Member member(MetadataRow row) {
    return new Member(
        row.number(0),
        row.text(1),
        row.text(2),
        row.flag(3),
        row.textOrNull(11),
        new Storage(
            row.text(4), row.flag(6), row.number(10), row.text(14), row.number(15), row.flag(17)),
        new Access(row.flag(7), row.flag(8), row.flag(9), row.flag(13)),
        new Triggers(row.textOrNull(5), row.textOrNull(12), row.flag(16), row.flag(18)));
  }
}

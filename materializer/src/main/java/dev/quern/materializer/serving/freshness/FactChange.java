package dev.quern.materializer.serving.freshness;

import dev.quern.model.table.Column;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.warehouse.Change;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a change adds to a view's own source, and those that it removes.
 *
 * @param kept the rows that were there before and still are, if the feed can name them
 */
public record FactChange(
    @Nullable ViewSource added,
    @Nullable ViewSource removed,
    @Nullable ViewSource kept,
    Set<Long> lostParts,
    long rowsToRead,
    boolean isUntracked) {
  /** {@code carried} are the columns that the change's rows have beyond the source's own. */
  public static FactChange of(Change change, ViewSource source, List<Column> carried) {
    Function<Change.Slice, @Nullable ViewSource> rows =
        slice -> slice.rows() == 0 ? null : source.over(slice.relation(), carried);
    if (change instanceof Change.Appended appended) {
      String before = appended.before();
      ViewSource kept = before == null ? null : source.over(before, carried);
      return new FactChange(
          rows.apply(appended.added()), null, kept, Set.of(), appended.added().rows(), false);
    } else if (change instanceof Change.Edited edited) {
      long count = edited.added().rows() + edited.removed().rows();
      return new FactChange(
          rows.apply(edited.added()), rows.apply(edited.removed()), null, Set.of(), count, false);
    } else if (change instanceof Change.Replaced replaced) {
      Change.Slice added = replaced.added();
      return new FactChange(
          rows.apply(added), null, null, replaced.lostParts(), added.rows(), false);
    }
    return new FactChange(null, null, null, Set.of(), 0, change instanceof Change.Untracked);
  }
}

package dev.quern.migration.comparison;

import static java.util.Objects.requireNonNull;

import dev.quern.migration.comparison.RowDiff.Outcome;
import dev.quern.migration.comparison.TableVerdict.ColumnVerdict;
import dev.quern.model.table.Column;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a {@link RowDiff} into a verdict. */
final class VerdictBuilder {
  private final ComparisonPlan plan;
  private final TableVerifier.Rules rules;
  private final Map<Outcome, List<Long>> totals = new EnumMap<>(Outcome.class);
  private final List<TableVerdict.Example> examples = new ArrayList<>();

  VerdictBuilder(ComparisonPlan plan, TableVerifier.Rules rules) {
    this.plan = plan;
    this.rules = rules;
  }

  void add(@Nullable Object[] row) {
    Outcome outcome = Outcome.valueOf(String.valueOf(row[0]));
    int width = plan.pairs().size();
    totals.put(
        outcome,
        IntStream.rangeClosed(0, width)
            .mapToObj(i -> (Long) requireNonNull(row[3 * width + 1 + i]))
            .toList());
    if (outcome == Outcome.EQUAL || rules.sample() == 0) {
      return;
    }
    Map<String, @Nullable String> key = new LinkedHashMap<>();
    List<TableVerdict.Cell> values = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      ColumnPair pair = plan.pairs().get(i);
      String name = pair.inTable().name();
      if (pair.isKey()) {
        key.put(name, text(row[3 * i + 1]));
      } else if (!Outcome.EQUAL.name().equals(row[3 * i + 3])) {
        values.add(new TableVerdict.Cell(name, text(row[3 * i + 1]), text(row[3 * i + 2])));
      }
    }
    examples.add(new TableVerdict.Example(outcome, key, values));
  }

  TableVerdict verdict() {
    var rows =
        new TableVerdict.Counts(
            total(Outcome.EQUAL, 0),
            total(Outcome.MISSING, 0),
            total(Outcome.EXTRA, 0),
            total(Outcome.DUPLICATE, 0),
            total(Outcome.DIFFERENT, 0),
            total(Outcome.ROUNDED, 0));
    boolean passes = rows.missing() + rows.extra() + rows.duplicate() + rows.different() == 0;
    List<String> notices = new ArrayList<>(plan.notices());
    List<ColumnVerdict> columns = new ArrayList<>();
    for (ColumnPair pair : plan.pairs()) {
      Column column = pair.inTable();
      long rounded = total(Outcome.ROUNDED, columns.size() + 1);
      long different = total(Outcome.DIFFERENT, columns.size() + 1);
      String partner = pair.inQuery().name();
      columns.add(new ColumnVerdict(column.name(), partner, pair.isKey(), different, rounded));
      if (rounded > 0) {
        boolean accepted = rules.allowsRounding() || pair.mustRound();
        passes &= accepted;
        String hint = accepted ? "" : "; --allow-rounding accepts that";
        notices.add(
            "The table rounds %s to %s places, as its type is %s%s."
                .formatted(column.name(), pair.places(), column.type(), hint));
      }
    }
    if (totals.isEmpty()) {
      notices.add("Neither side has any rows.");
    }
    examples.sort(Comparator.comparing(TableVerdict.Example::outcome));
    return new TableVerdict(
        plan.table().toString(), passes, rows, columns, passes ? List.of() : examples, notices);
  }

  private long total(Outcome outcome, int index) {
    List<Long> found = totals.get(outcome);
    return found == null ? 0 : found.get(index);
  }

  private static @Nullable String text(@Nullable Object value) {
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : value == null ? null : value.toString();
  }
}

package dev.quern.rewriter.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.algebra.WindowFrame;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowColumnTest {
  /** The name hashes the records' own text, so renaming one of them would orphan stored rollups. */
  @Test
  void keepsTheNameThatReleasedVersionsStored() {
    var amount = new SourceColumn(List.of(), "amount", DataType.BIGINT);
    var day = new SourceColumn(List.of(), "day", DataType.DATE);
    var month = new Call(new Operator.Truncate(DateUnit.MONTH), List.of(day), DataType.DATE);
    var window =
        new Window(
            Aggregate.of(AggregateFunction.SUM, DataType.BIGINT, amount),
            List.of(month, Literal.bigint(1)),
            List.of(SortKey.ascending(amount)),
            new WindowFrame(
                WindowFrame.Unit.ROWS,
                new WindowFrame.Bound(WindowFrame.Side.PRECEDING, 2),
                new WindowFrame.Bound(WindowFrame.Side.CURRENT_ROW, 0)));

    assertThat(WindowColumn.columnFor("sales", window).name()).isEqualTo("534807cfe69af803");
  }
}

package dev.quern.rewriter.plan;

import dev.quern.model.error.QuernException;
import dev.quern.rewriter.calcite.TableResolver;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import java.util.List;
import java.util.Optional;

/** Offers a viewer's views as the tables that a statement can name. */
record ViewTables(Views views) implements TableResolver {
  Optional<MetricView> find(List<String> name) {
    List<String> bare = withoutSchema(name);
    return bare.size() == 1 ? views.find(bare.get(0)) : Optional.empty();
  }

  @Override
  public Optional<List<String>> columnNames(List<String> table) {
    return find(table).map(MetricView::columnNames);
  }

  @Override
  public boolean takesArguments() {
    return true;
  }

  @Override
  public QuernException unknown(List<String> table) {
    return views.unknown(String.join(".", withoutSchema(table)));
  }

  /** Drops a leading {@code public} or {@code quern.public} from a name. */
  private static List<String> withoutSchema(List<String> name) {
    int start = name.size() > 2 && name.get(0).equals("quern") ? 1 : 0;
    return name.size() > 1 && name.get(start).equals("public")
        ? name.subList(start + 1, name.size())
        : name;
  }
}

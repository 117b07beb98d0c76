package dev.quern.bi.superset;

import dev.quern.model.view.Description;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A metric view, as far as Superset needs to know it. */
public record SupersetDataset(
    String name, @Nullable String comment, List<Field> dimensions, List<Field> measures) {

  /**
   * A dimension or a measure.
   *
   * @param type as the API shows it, such as {@code decimal(15,2)}
   */
  public record Field(String name, String type, Description about) {}
}

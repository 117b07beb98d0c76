package dev.quern.server.http.body;

import dev.quern.model.table.DataType;
import dev.quern.model.view.Description;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.view.MetricView;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view as the catalog shows it.
 *
 * @param parts the views that it combines, or a model's datasets, as routes name them
 */
public record ViewBody(
    String name,
    @Nullable String comment,
    @Nullable String owner,
    List<String> tags,
    List<String> parts,
    List<Field> dimensions,
    List<Field> measures) {

  /** A dimension or a measure. */
  public record Field(
      String name,
      String type,
      @Nullable String comment,
      @Nullable String displayName,
      List<String> synonyms,
      Map<String, Object> format) {}

  public static ViewBody of(MetricView view) {
    ViewDefinition definition = view.definition();
    return new ViewBody(
        view.name(),
        definition.metadata().comment(),
        definition.metadata().owner(),
        definition.metadata().tags(),
        view.combined().stream()
            .flatMap(source -> source.parts().stream())
            .map(MetricView::name)
            .toList(),
        view.dimensions().stream()
            .map(it -> field(it.name(), it.type(), it.description()))
            .toList(),
        view.measures().stream().map(it -> field(it.name(), it.type(), it.description())).toList());
  }

  private static Field field(String name, DataType type, Description about) {
    return new Field(
        name,
        type.shownName(),
        about.comment(),
        about.displayName(),
        about.synonyms(),
        about.format());
  }
}

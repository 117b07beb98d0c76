package dev.quern.server.http.body;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.quern.model.table.DataType;
import dev.quern.model.view.Description;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.view.MetricView;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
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
    List<Parameter> parameters,
    List<Field> dimensions,
    List<Field> measures) {

  /**
   * A value that queries give to the view.
   *
   * @param defaultValue as the definition writes it, or null if a value must be given
   */
  @Schema(name = "ViewParameter")
  public record Parameter(
      String name, String type, @JsonProperty("default") @Nullable String defaultValue) {}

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
        view.parameters().stream()
            .map(
                it ->
                    new Parameter(it.name(), it.type().shownName(), it.defaultText().orElse(null)))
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

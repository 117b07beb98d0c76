package dev.quern.model.view;

/**
 * What a project says about a model, whose own format has no place for it.
 *
 * @param text the settings on one line, which is part of the model's version
 */
public record ModelSettings(
    MaterializationPolicy materialization,
    ViewDefinition.Overrides overrides,
    AccessDefinition access,
    String text) {

  public static final ModelSettings NONE =
      new ModelSettings(
          MaterializationPolicy.DEFAULT,
          new ViewDefinition.Overrides(null, null, null),
          AccessDefinition.OPEN,
          "");

  /** Returns all the text that defines a model: its file, and these settings as a comment. */
  public String addedTo(String file) {
    return text.isEmpty() ? file : file + "\n# From quern.yaml: " + text + "\n";
  }
}

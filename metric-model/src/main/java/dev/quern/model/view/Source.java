package dev.quern.model.view;

import java.util.List;

/** What a view is built on. */
public sealed interface Source {
  /** A table, a SQL query or another view. */
  record Single(Snippet text) implements Source {}

  /** Other views, each of which is aggregated apart. */
  record Combine(List<Snippet> views) implements Source {}

  /** The datasets of a model, each of which is aggregated apart. */
  record Model(ModelDefinition model) implements Source {}

  /** One dataset of a model. Only the compiler makes such a view, as a part of the model's. */
  record ModelPart(String model, String dataset) implements Source {}
}

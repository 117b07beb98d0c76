package dev.quern.conformance;

import dev.quern.conformance.evaluator.Measure;

/** A measure with the text that stands for it: its name, or the keys that define it in YAML. */
record Written(String text, Measure measure) {
  static Written expr(String sql, Measure measure) {
    return new Written("expr: \"" + sql + "\"", measure);
  }

  /** Adds a key to the definition. */
  Written and(String key, Measure wrapped) {
    return new Written(text + ", " + key, wrapped);
  }
}

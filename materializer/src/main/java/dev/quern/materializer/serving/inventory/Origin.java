package dev.quern.materializer.serving.inventory;

/** Who asked for a materialization: the view's file, or the advisor. */
public enum Origin {
  DECLARED,
  AUTO
}

package dev.quern.materializer.config;

/** The storage that automatic rollups may take. */
public sealed interface Budget {
  long bytes(long sourceBytes);

  /** A fraction of the size of the sources. */
  record Share(double fraction) implements Budget {
    @Override
    public long bytes(long sourceBytes) {
      return (long) (fraction * sourceBytes);
    }
  }

  /** A fixed size. */
  record Size(long limit) implements Budget {
    @Override
    public long bytes(long sourceBytes) {
      return limit;
    }
  }
}

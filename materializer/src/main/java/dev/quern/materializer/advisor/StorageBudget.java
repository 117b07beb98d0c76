package dev.quern.materializer.advisor;

/** The storage that automatic rollups may take. */
public sealed interface StorageBudget {
  long bytes(long sourceBytes);

  /** A fraction of the size of the sources. */
  record Share(double fraction) implements StorageBudget {
    @Override
    public long bytes(long sourceBytes) {
      return (long) (fraction * sourceBytes);
    }
  }

  /** A fixed size. */
  record Size(long limit) implements StorageBudget {
    @Override
    public long bytes(long sourceBytes) {
      return limit;
    }
  }
}

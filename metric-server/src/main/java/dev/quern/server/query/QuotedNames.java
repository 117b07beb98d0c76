package dev.quern.server.query;

/** Writes names in the dialect of queries. */
public final class QuotedNames {
  private QuotedNames() {}

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}

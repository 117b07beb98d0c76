package dev.quern.rewriter.view;

import com.google.common.hash.Hashing;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Window;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A window function in a dimension. It is computed before a query's filters, so to everything else
 * it is one more column of the source.
 *
 * @param filtersBefore how many of the dataset's conditions apply before it is computed
 */
public record WindowColumn(SourceColumn column, Window window, int filtersBefore) {
  private static final List<String> PATH = List.of("OVER");

  /** Returns the column for a window. Its name hashes the window's text, and rollups store it. */
  public static SourceColumn columnFor(String view, Window window) {
    String hash = Hashing.sha256().hashString(view + window, StandardCharsets.UTF_8).toString();
    return new SourceColumn(PATH, hash.substring(0, 16), window.type());
  }

  public static boolean isIn(Expr expr) {
    return expr.anyMatch(part -> part instanceof SourceColumn column && column.path().equals(PATH));
  }
}

package dev.quern.warehouse;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * A name under which a project publishes rows. On a server it is a view of a dedicated table, so
 * that no change to the materializations can break it. The view's comment says who created it.
 *
 * <p>A former leader may wake up at any point of a change. So a change first takes a lock, or notes
 * what it will replace, and only then calls {@code requireLead}.
 *
 * @param owner the id of the project
 * @param requireLead throws unless this server still leads
 */
public record PublishTarget(TableName name, String owner, Runnable requireLead) {
  private static final String MARK = "Published by Quern from ";

  /** Returns the table behind the view, which stays the same for as long as the columns do. */
  public String table(List<Column> columns) {
    return prefix() + digest(columns.toString());
  }

  /** Whether one of Quern's own tables is, or has been, behind the view. */
  public boolean owns(String storedTable) {
    return storedTable.startsWith(prefix());
  }

  public String comment(List<Column> columns) {
    return MARK + table(columns);
  }

  /** Returns a text that identifies the published rows. It is committed together with them. */
  public static String stamp(List<Column> columns, String query) {
    return "Rows " + digest(columns + query);
  }

  public boolean isOwnComment(String comment) {
    return comment.startsWith(MARK + prefix());
  }

  /** Fails unless the object that has the name, and this comment, was made for this target. */
  public void requireOwn(String comment) {
    if (!isOwnComment(comment)) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          name
              + (comment.startsWith(MARK)
                  ? " was published under another name, by another project, or before .quern was deleted"
                  : " exists, and Quern did not make it")
              + "; drop or rename it, or choose another publish_as");
    }
  }

  /** Returns a query that names the columns {@code c0}, {@code c1} and so on of a FROM item. */
  public static String select(List<Column> columns, String fromItem) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> "c" + i + " AS \"" + columns.get(i).name().replace("\"", "\"\"") + '"')
        .collect(joining(", ", "SELECT ", " FROM " + fromItem));
  }

  private String prefix() {
    return "p" + owner + "_" + digest(name.toString()) + "_";
  }

  private static String digest(String text) {
    return HexFormat.of()
        .toHexDigits(
            UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .getLeastSignificantBits());
  }
}

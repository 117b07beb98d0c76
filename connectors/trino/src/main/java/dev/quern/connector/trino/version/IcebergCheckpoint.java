package dev.quern.connector.trino.version;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The checkpoint of an Iceberg table.
 *
 * @param columns a digest of the columns that the table had
 * @param isPinned whether the snapshot was written with these columns, and so can be read again
 */
record IcebergCheckpoint(long snapshot, String columns, boolean isPinned) {
  private static final Pattern TEXT = Pattern.compile("(-?\\d{1,19})/([\\w-]+)(/pinned)?");

  static Optional<IcebergCheckpoint> parse(String checkpoint) {
    return Optional.of(TEXT.matcher(checkpoint))
        .filter(Matcher::matches)
        .map(
            text ->
                new IcebergCheckpoint(
                    Long.parseLong(text.group(1)), text.group(2), text.group(3) != null));
  }

  String version() {
    return snapshot + "/" + columns;
  }

  String checkpoint() {
    return version() + (isPinned ? "/pinned" : "");
  }
}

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
    Matcher text = TEXT.matcher(checkpoint);
    return text.matches()
        ? Optional.of(
            new IcebergCheckpoint(
                Long.parseLong(text.group(1)), text.group(2), text.group(3) != null))
        : Optional.empty();
  }

  String version() {
    return snapshot + "/" + columns;
  }

  String checkpoint() {
    return version() + (isPinned ? "/pinned" : "");
  }
}

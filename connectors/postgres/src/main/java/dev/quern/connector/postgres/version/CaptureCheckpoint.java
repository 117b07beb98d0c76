package dev.quern.connector.postgres.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A position in a captured table's log.
 *
 * @param snapshot the transactions that were seen, as in {@link TransactionSnapshot}
 * @param digests a digest for each {@link Precondition}, in their order
 */
record CaptureCheckpoint(String snapshot, List<String> digests) {
  /** These must stay the same for the log to hold every change. The first to differ is named. */
  enum Precondition {
    /** After a restore or a failover, transaction numbers can be reused. */
    SERVER("the server crashed, restarted or was replaced, or replication wrote to the table"),
    PARTITIONS("a partition was added or removed"),
    COLUMNS("its columns changed"),
    TRIGGERS("its capture triggers were disabled or reinstalled"),
    STORAGE("it was truncated or rewritten, or a column's type changed");

    final String violation;

    Precondition(String violation) {
      this.violation = violation;
    }
  }

  private static final Pattern TEXT =
      Pattern.compile(
          "(\\d+:\\d+:[\\d,]*)((?: [-0-9a-f]{36}){" + Precondition.values().length + "})");

  static CaptureCheckpoint of(String snapshot, Function<Precondition, Object> state) {
    return new CaptureCheckpoint(
        snapshot,
        Arrays.stream(Precondition.values())
            .map(each -> digest(state.apply(each).toString()))
            .toList());
  }

  /** Parses a checkpoint. Returns empty for that of a table that was not captured. */
  static Optional<CaptureCheckpoint> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(
            new CaptureCheckpoint(parts.group(1), List.of(parts.group(2).strip().split(" ", -1))))
        : Optional.empty();
  }

  static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  String text() {
    return snapshot + " " + String.join(" ", digests);
  }

  Optional<Precondition> brokenSince(CaptureCheckpoint earlier) {
    return IntStream.range(0, digests.size())
        .filter(i -> !digests.get(i).equals(earlier.digests.get(i)))
        .mapToObj(i -> Precondition.values()[i])
        .findFirst();
  }
}

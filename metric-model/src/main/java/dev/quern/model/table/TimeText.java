package dev.quern.model.table;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a date or a time as PostgreSQL does, the same in a literal and in a parameter. */
public final class TimeText {
  private static final Pattern DATE_TIME =
      Pattern.compile(
          """
          (?<year>\\d{4})-(?<month>\\d\\d?)-(?<day>\\d\\d?)
          (?:[T\\s]\\s*(?<hour>\\d\\d?):(?<minute>\\d\\d)
            (?::(?<second>\\d\\d)(?<fraction>\\.\\d{1,9})?)?)?
          \\s*(?<zone>[+-]\\d[\\d:]*|[A-Za-z][\\w/+-]*)?
          """,
          Pattern.COMMENTS);

  private TimeText() {}

  /** Returns empty for text of another form. {@code zone} applies if the text names no zone. */
  public static Optional<Object> read(String text, DataType type, ZoneId zone) {
    Matcher parts =
        DATE_TIME.matcher(
            text.strip()
                .replaceFirst("^(?i)epoch$", "1970-01-01 00:00Z")
                .replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3"));
    if (!parts.matches()) {
      return Optional.empty();
    }
    LocalDateTime time =
        LocalDateTime.of(
            part(parts, "year"),
            part(parts, "month"),
            part(parts, "day"),
            part(parts, "hour"),
            part(parts, "minute"),
            part(parts, "second"));
    String fraction = parts.group("fraction");
    if (fraction != null && !type.is(DataType.Kind.DATE)) {
      time = time.plus((long) Math.rint(Double.parseDouble(fraction) * 1e6), ChronoUnit.MICROS);
    }
    String stated = parts.group("zone");
    ZoneId statedZone = stated == null ? zone : ZoneNames.ofPostgres(stated);
    return Optional.of(
        switch (type.kind()) {
          case DATE -> time.toLocalDate();
          case TIMESTAMP -> time;
          default -> time.atZone(statedZone).withLaterOffsetAtOverlap().toInstant();
        });
  }

  private static int part(Matcher parts, String name) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(name), "0"));
  }
}

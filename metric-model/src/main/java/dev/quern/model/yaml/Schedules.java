package dev.quern.model.yaml;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.quern.model.view.Schedule;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code every 6 hours} and {@code cron '0 0 3 * * ?' at time zone 'Europe/Paris'}. */
final class Schedules {
  private static final Pattern EVERY = Pattern.compile("(?i)every (.+)");
  private static final Pattern CRON =
      Pattern.compile("(?i)cron ?(['\"])([^'\"]{1,500})\\1(?: at time zone (['\"]?)([^'\"]+)\\3)?");

  private Schedules() {}

  static Schedule parse(String text) {
    String clause = text.replaceAll("\\s+", " ").replaceFirst("(?i)^(schedule )?(refresh )?", "");
    Matcher every = EVERY.matcher(clause);
    if (every.matches()) {
      String period = every.group(1);
      return new Every(Durations.positive(period.matches("[A-Za-z]+") ? "1 " + period : period));
    }
    Matcher cron = CRON.matcher(clause);
    if (!cron.matches()) {
      throw new InvalidValue("expected a schedule such as every 6 hours, or cron '0 3 * * *'");
    }
    String zone = cron.group(4);
    Schedule schedule = new Cron(cron.group(2).strip(), zone == null ? null : Scalars.zone(zone));
    try {
      if (schedule.nextAfter(Instant.EPOCH, ZoneOffset.UTC).isPresent()) {
        return schedule;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new InvalidValue(
          "expected 5 cron fields, or Quartz's 6 or 7 with one '?' (" + e.getMessage() + ")");
    } catch (IndexOutOfBoundsException e) {
      // This is how cron-utils rejects a field such as "1#".
      throw new InvalidValue("a field of this cron expression is incomplete");
    }
    throw new InvalidValue("this cron expression is never due");
  }

  private record Every(Duration period) implements Schedule {
    @Override
    public Optional<Instant> nextAfter(Instant last, ZoneId zone) {
      return Optional.of(last.plus(period));
    }
  }

  /** Holds the expression as text, so that two reads of one file give equal definitions. */
  private record Cron(String expression, @Nullable ZoneId ownZone) implements Schedule {
    @Override
    public Optional<Instant> nextAfter(Instant last, ZoneId zone) {
      long fields = expression.chars().filter(c -> c == ' ').count() + 1;
      CronType dialect = fields <= 5 ? CronType.UNIX : CronType.QUARTZ;
      CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(dialect));
      return ExecutionTime.forCron(parser.parse(expression))
          .nextExecution(
              last.truncatedTo(ChronoUnit.SECONDS).atZone(ownZone == null ? zone : ownZone))
          .map(ZonedDateTime::toInstant);
    }
  }
}

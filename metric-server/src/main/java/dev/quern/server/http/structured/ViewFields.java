package dev.quern.server.http.structured;

import static dev.quern.model.error.QuernException.invalidRequest;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what a structured query names: a measure, a dimension, or {@code day.month} and such. */
record ViewFields(MetricView view) {
  private static final List<String> GRAINS =
      List.of("second", "minute", "hour", "day", "week", "month", "quarter", "year");
  private static final Set<DataType> TIMES =
      Set.of(DataType.DATE, DataType.TIMESTAMP, DataType.TIMESTAMPTZ);

  /**
   * Something to select, filter or sort by.
   *
   * @param source the view's name for it, without any grain
   */
  record Field(String name, String source, String sql, boolean isMeasure) {
    String output() {
      return sql.equals(Sql.name(name)) ? sql : sql + " AS " + Sql.name(name);
    }
  }

  Field dimension(String name) {
    return plainDimension(name)
        .or(() -> truncated(name))
        .orElseThrow(() -> unknown("dimension", name, dimensionNames()));
  }

  Field measure(String name) {
    return plainMeasure(name).orElseThrow(() -> unknown("measure", name, measureNames()));
  }

  Field any(String name) {
    Stream<String> known = Stream.concat(dimensionNames(), measureNames());
    return plainDimension(name)
        .or(() -> plainMeasure(name))
        .or(() -> truncated(name))
        .orElseThrow(() -> unknown("dimension or measure", name, known));
  }

  private Optional<Field> plainDimension(String name) {
    return named(name, dimensionNames())
        .map(found -> new Field(found, found, Sql.name(found), false));
  }

  private Optional<Field> plainMeasure(String name) {
    return named(name, measureNames())
        .map(found -> new Field(found, found, "MEASURE(" + Sql.name(found) + ")", true));
  }

  private Optional<Field> truncated(String name) {
    int dot = name.lastIndexOf('.');
    return view.dimensions().stream()
        .filter(each -> dot > 0 && each.name().equalsIgnoreCase(name.substring(0, dot)))
        .findFirst()
        .map(time -> truncate(time, name.substring(dot + 1).toLowerCase(Locale.ROOT)));
  }

  private static Field truncate(Dimension time, String grain) {
    String name = time.name() + "." + grain;
    if (!TIMES.contains(time.type())) {
      throw invalidRequest(
          "'%s': only a date or timestamp has grains, and '%s' is %s"
              .formatted(name, time.name(), time.type()));
    }
    if (!GRAINS.contains(grain)) {
      throw invalidRequest("'%s': the grain must be one of %s".formatted(name, GRAINS));
    }
    String sql = "DATE_TRUNC('%s', %s)".formatted(grain, Sql.name(time.name()));
    return new Field(name, time.name(), sql, false);
  }

  private Stream<String> dimensionNames() {
    return view.dimensions().stream().map(Dimension::name);
  }

  private Stream<String> measureNames() {
    return view.measures().stream().map(Measure::name);
  }

  private static Optional<String> named(String name, Stream<String> known) {
    return known.filter(name::equalsIgnoreCase).findFirst();
  }

  private QuernException unknown(String kind, String name, Stream<String> known) {
    return new QuernException(
        ErrorCode.UNKNOWN_COLUMN,
        "view '%s' has no %s '%s'%s"
            .formatted(view.name(), kind, name, Suggestions.didYouMean(name, known.toList())));
  }
}

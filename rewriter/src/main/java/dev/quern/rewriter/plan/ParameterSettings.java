package dev.quern.rewriter.plan;

import static java.util.stream.Collectors.joining;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewParameter;
import dev.quern.rewriter.view.Views;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Values for the parameters of views that are given beside a statement, by a session or a request.
 *
 * @param values by {@code view.parameter}, or by a parameter's name alone, in lower case
 */
public record ParameterSettings(Map<String, Literal> values) {
  public static final ParameterSettings NONE = of(Map.of());

  /**
   * Takes values of the classes that a statement's placeholders do. Text is read as the parameter's
   * type.
   */
  public static ParameterSettings of(Map<String, ? extends @Nullable Object> given) {
    Map<String, Literal> values = new TreeMap<>();
    given.forEach(
        (name, value) -> {
          if (values.put(name.toLowerCase(Locale.ROOT), ParameterLiterals.literal(value)) != null) {
            throw new QuernException(
                ErrorCode.INVALID_REQUEST, "Parameter '" + name + "' is given twice");
          }
        });
    return new ParameterSettings(Collections.unmodifiableMap(values));
  }

  /**
   * Returns a line to put after the statement in a log, or nothing if there is no value. It is a
   * comment, whatever the values hold.
   */
  public String asComment() {
    return values.isEmpty()
        ? ""
        : values.entrySet().stream()
            .map(each -> each.getKey() + " = " + shown(each.getValue().value()))
            .collect(joining(", ", "\n-- with ", ""));
  }

  private static String shown(@Nullable Object value) {
    if (!(value instanceof String text)) {
      return value == null ? "NULL" : value.toString();
    }
    return "'"
        + text.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n").replace("\r", "\\r")
        + "'";
  }

  /** Returns the name of the setting that applies to a parameter. The view's own comes first. */
  Optional<String> nameFor(MetricView view, ViewParameter parameter) {
    Optional<String> own =
        Stream.of(name(view.name(), parameter), parameter.name())
            .filter(values::containsKey)
            .findFirst();
    List<String> inherited =
        parameter.inheritedFrom().stream()
            .map(base -> name(base, parameter))
            .filter(values::containsKey)
            .toList();
    if (own.isEmpty() && inherited.stream().map(values::get).distinct().count() > 1) {
      throw QueryErrors.invalidQuery(
          "%s differ, and are one parameter of view '%s'; set %s"
              .formatted(
                  String.join(" and ", inherited), view.name(), name(view.name(), parameter)));
    }
    return own.or(() -> inherited.stream().findFirst());
  }

  /**
   * Refuses a name that seems meant for one of the views that a statement reads, and is no
   * parameter. Other names with a dot may be an application's own settings.
   */
  void requireKnown(List<MetricView> read, Views views) {
    List<String> qualified = new ArrayList<>();
    List<String> bare = new ArrayList<>();
    Set<String> owners = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (MetricView view : read) {
      for (ViewParameter parameter : view.parameters()) {
        bare.add(parameter.name());
        for (String owner : MoreLists.concat(List.of(view.name()), parameter.inheritedFrom())) {
          owners.add(owner);
          qualified.add(name(owner, parameter));
        }
      }
    }
    for (String name : values.keySet()) {
      int dot = name.lastIndexOf('.');
      String view = name.substring(0, Math.max(0, dot));
      String parameter = name.substring(dot + 1);
      List<String> known = dot < 0 ? bare : qualified;
      boolean seemsMeant =
          dot < 0
              || owners.contains(view)
              || bare.contains(parameter)
              || Suggestions.closest(name, known).isPresent();
      if (seemsMeant
          && !known.contains(name)
          && views.find(view).flatMap(other -> other.parameter(parameter)).isEmpty()) {
        throw QueryErrors.invalidQuery(
            "'%s' is set, but the query's views have no such parameter%s"
                .formatted(name, Suggestions.didYouMean(name, known)));
      }
    }
  }

  static String name(String view, ViewParameter parameter) {
    return view.toLowerCase(Locale.ROOT) + "." + parameter.name();
  }
}

package dev.quern.server.http.structured;

import static dev.quern.model.error.QuernException.invalidRequest;
import static dev.quern.server.http.format.JsonValues.required;

import dev.quern.rewriter.view.MetricView;
import dev.quern.server.http.format.JsonValues;
import dev.quern.server.http.structured.StructuredQuery.Direction;
import dev.quern.server.http.structured.StructuredQuery.Filter;
import dev.quern.server.http.structured.StructuredQuery.Group;
import dev.quern.server.http.structured.StructuredQuery.Order;
import dev.quern.server.http.structured.ViewFields.Field;
import dev.quern.warehouse.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a structured query as SQL. Names are the view's own, and values become parameters. */
public final class StructuredSql {
  private final MetricView view;
  private final ViewFields fields;
  private final List<@Nullable Object> params = new ArrayList<>();

  private StructuredSql(MetricView view) {
    this.view = view;
    this.fields = new ViewFields(view);
  }

  /** SQL text and the values of its parameters. */
  public record Statement(String sql, List<@Nullable Object> params) {}

  private record Condition(Field field, String sql) {}

  public static Statement of(StructuredQuery query, MetricView view) {
    return new StructuredSql(view).write(query);
  }

  private Statement write(StructuredQuery query) {
    List<Field> groups = each(query.dimensions(), "dimensions", this::group);
    List<Field> values = each(query.measures(), "measures", (name, at) -> fields.measure(name));
    List<Field> selected = Stream.concat(groups.stream(), values.stream()).distinct().toList();
    if (selected.isEmpty()) {
      throw invalidRequest("name at least one measure or dimension");
    }
    List<String> where = new ArrayList<>();
    List<String> having = new ArrayList<>();
    for (Condition condition : each(query.filters(), "filters", this::condition)) {
      (condition.field().isMeasure() ? having : where).add(condition.sql());
    }
    List<String> order = each(query.order(), "order", (key, at) -> sortKey(key, at, selected));
    List<String> outputs = selected.stream().map(Field::output).toList();
    String sql =
        ("SELECT " + String.join(", ", outputs) + " FROM " + Sql.name(view.name()))
            + clause(" WHERE ", " AND ", where)
            + clause(" GROUP BY ", ", ", groups.stream().map(Field::sql).toList())
            + clause(" HAVING ", " AND ", having)
            + clause(" ORDER BY ", ", ", order)
            + limit(query.limit());
    return new Statement(sql, params);
  }

  private Field group(Group group, String place) {
    String name = required(group.field(), place + ".field");
    return fields.dimension(group.grain() == null ? name : name + "." + group.grain());
  }

  private Condition condition(Filter filter, String place) {
    Field field = fields.any(required(filter.field(), place + ".field"));
    Object given = filter.value();
    List<?> values =
        given instanceof List<?> list ? list : given == null ? List.of() : List.of(given);
    List<String> placeholders = new ArrayList<>();
    for (Object value : values) {
      if (value == null) {
        throw invalidRequest("'" + place + ".value' holds null, which equals nothing; use is_null");
      }
      params.add(JsonValues.parameter(value, place + ".value"));
      placeholders.add("$" + params.size());
    }
    FilterOperator implied = given instanceof List ? FilterOperator.IN : FilterOperator.EQUAL;
    FilterOperator operator =
        filter.op() == null ? implied : FilterOperator.named(filter.op(), place);
    return new Condition(field, field.sql() + " " + operator.applyTo(placeholders, place));
  }

  /** The bare name of a dimension that is selected only at a grain sorts by that. */
  private String sortKey(Order key, String place, List<Field> selected) {
    Field field = fields.any(required(key.field(), place + ".field"));
    int index = selected.indexOf(field);
    if (index < 0) {
      index = selected.stream().map(Field::source).toList().indexOf(field.name());
    }
    if (index < 0 && !field.isMeasure()) {
      throw invalidRequest(
          "'" + place + "' sorts by '" + field.name() + "', which is not in 'dimensions'");
    }
    return (index < 0 ? field.sql() : Integer.toString(index + 1))
        + (key.direction() == Direction.DESC ? " DESC" : "");
  }

  private static String limit(@Nullable Long limit) {
    if (limit != null && limit < 0) {
      throw invalidRequest("'limit' must not be negative");
    }
    return limit == null ? "" : " LIMIT " + limit;
  }

  private static <T, R> List<R> each(
      @Nullable List<@Nullable T> items, String field, BiFunction<T, String, R> convert) {
    List<R> converted = new ArrayList<>();
    for (int i = 0; items != null && i < items.size(); i++) {
      String place = field + "[" + i + "]";
      converted.add(convert.apply(required(items.get(i), place), place));
    }
    return converted;
  }

  private static String clause(String keyword, String separator, List<String> items) {
    return items.isEmpty() ? "" : keyword + String.join(separator, items);
  }
}

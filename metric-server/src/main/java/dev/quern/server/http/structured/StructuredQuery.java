package dev.quern.server.http.structured;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import dev.quern.server.http.format.JsonBody;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One aggregation over a view, as the caller sent it: any part may be absent. */
public record StructuredQuery(
    @Nullable String view,
    @Nullable Map<String, @Nullable Object> parameters,
    @Nullable List<@Nullable String> measures,
    @Nullable List<@Nullable Group> dimensions,
    @Nullable List<@Nullable Filter> filters,
    @Nullable List<@Nullable Order> order,
    @Nullable Long limit,
    @Nullable Boolean cache,
    @Nullable Boolean materializations)
    implements JsonBody {

  /** A dimension to group by, at a time grain or as it is. It may also be given as a bare name. */
  public record Group(
      @JsonAlias({"dimension", "name"}) @Nullable String field,
      @JsonAlias("granularity") @Nullable String grain) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Group named(String field) {
      return new Group(field, null);
    }
  }

  /** Keeps source rows if {@code field} is a dimension, and result rows if it is a measure. */
  public record Filter(
      @JsonAlias({"dimension", "measure"}) @Nullable String field,
      @JsonAlias("operator") @Nullable String op,
      @JsonAlias("values") @Nullable Object value) {}

  /** A sort key, which may also be given as a bare name. */
  public record Order(
      @JsonAlias({"dimension", "measure"}) @Nullable String field, @Nullable Direction direction) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Order ascending(String field) {
      return new Order(field, Direction.ASC);
    }
  }

  /** Which way to sort. */
  public enum Direction {
    ASC,
    DESC
  }
}

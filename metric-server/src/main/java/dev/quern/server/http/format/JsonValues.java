package dev.quern.server.http.format;

import static dev.quern.model.error.QuernException.invalidRequest;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.plan.ParameterSettings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the values in a request into those that the planner takes. */
public final class JsonValues {
  private JsonValues() {}

  public static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw invalidRequest("'" + field + "' is required");
    }
    return value;
  }

  public static List<@Nullable Object> parameters(List<@Nullable Object> values) {
    List<@Nullable Object> parameters = new ArrayList<>();
    for (Object value : values) {
      String place = "params[" + parameters.size() + "]";
      parameters.add(
          value instanceof List<?> array ? elements(array, place) : parameter(value, place));
    }
    return parameters;
  }

  public static ParameterSettings settings(Map<String, @Nullable Object> values) {
    Map<String, @Nullable Object> byName = new HashMap<>();
    values.forEach((name, value) -> byName.put(name, parameter(value, "parameters." + name)));
    return ParameterSettings.of(byName);
  }

  private static List<@Nullable Object> elements(List<?> array, String field) {
    List<@Nullable Object> elements = new ArrayList<>();
    array.forEach(each -> elements.add(parameter(each, field + "[" + elements.size() + "]")));
    return elements;
  }

  public static @Nullable Object parameter(@Nullable Object value, String field) {
    if (value == null
        || value instanceof String
        || value instanceof Boolean
        || value instanceof Double) {
      return value;
    }
    if (value instanceof BigDecimal decimal) {
      return number(decimal, field);
    }
    if (value instanceof BigInteger integer) {
      return number(new BigDecimal(integer), field);
    }
    if (value instanceof Number integer) {
      return integer.longValue();
    }
    throw invalidRequest("'" + field + "' must be text, a number, true, false or null");
  }

  /** Returns a decimal if the value fits one, or else a double if that loses no digit. */
  private static Number number(BigDecimal value, String field) {
    long wholeDigits = Math.max(0, (long) value.precision() - value.scale());
    int places = Math.max(0, value.scale());
    if (wholeDigits + places <= DataType.MAX_PRECISION) {
      return value.setScale(places);
    }
    double nearest = value.doubleValue();
    if (Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(value) == 0) {
      return nearest;
    }
    throw new QuernException(
        ErrorCode.INVALID_VALUE,
        "'" + field + "' has more than " + DataType.MAX_PRECISION + " digits");
  }
}

package dev.quern.connector.duckdb.json;

import static java.util.Objects.requireNonNull;

import dev.quern.connector.duckdb.csv.MalformedFileException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.NestedType;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the values found at one path in some JSON objects, and infers their type as Spark does.
 */
public final class JsonShape {
  /** An object with more keys than this uses them as values, such as ids. */
  public static final int MAX_KEYS = 1_000;

  /** The types that a single JSON value can have. */
  enum ValueType {
    SMALL_WHOLE("a number"),
    /** This is a whole number too large for a double to hold exactly. */
    WHOLE("a whole number of 16 digits or more"),
    HUGE_WHOLE("a whole number of 19 digits or more"),
    FRACTION("a number"),
    /** This is NaN or an infinity in quotes, as Spark writes them. */
    NUMBER_WORD("text"),
    TEXT("text"),
    BOOLEAN("true or false"),
    ARRAY("an array"),
    OBJECT("an object"),
    /** This is a number that no type holds. */
    TOO_WIDE("a number too large for any type");

    private final String noun;

    ValueType(String noun) {
      this.noun = noun;
    }
  }

  record Place(String file, long line) {
    String describe(String cause) {
      return file + ": line " + line + " " + cause;
    }
  }

  private final String name;

  /** Records where each type of value was first seen, in order of appearance. */
  private final Map<ValueType, Place> valueTypes = new LinkedHashMap<>();

  /** Holds the shapes of an object's members, by key in lower case. */
  private final Map<String, JsonShape> fields = new LinkedHashMap<>();

  private @Nullable JsonShape element;
  private @Nullable Place firstSeen;
  private @Nullable String fault;
  private boolean hasTooManyKeys;

  /** Holds the number of the last object that had this key, to detect a repeated key. */
  private long lastObject = -1;

  JsonShape(String name) {
    this.name = name;
  }

  /** Merges the shapes of several files. */
  public static JsonShape union(List<JsonShape> files) {
    JsonShape all = new JsonShape("");
    files.forEach(all::absorb);
    return all;
  }

  public String name() {
    return name;
  }

  /** Returns the members, except those whose key is empty or holds a NUL, which SQL cannot name. */
  public List<JsonShape> fields() {
    return fields.values().stream()
        .filter(field -> !field.name.isEmpty() && field.name.indexOf('\0') < 0)
        .toList();
  }

  public boolean hasTooManyKeys() {
    return hasTooManyKeys;
  }

  /** Returns {@code OTHER} if no type holds all the values, or {@code UNKNOWN} for no values. */
  public DataType type() {
    Set<ValueType> seen = valueTypes.keySet();
    if (seen.equals(Set.of(ValueType.OBJECT))) {
      boolean isStruct =
          !hasTooManyKeys
              && !fields().isEmpty()
              && fields.values().stream().allMatch(field -> field.fault == null);
      return isStruct
          ? NestedType.struct(
              fields().stream().map(field -> new Column(field.name, field.type())).toList())
          : DataType.OTHER;
    }
    return seen.equals(Set.of(ValueType.ARRAY))
        ? NestedType.array(element().type())
        : scalarType(seen).orElse(DataType.OTHER);
  }

  /** Returns why this cannot be a column. The scan has checked the values of a stated type. */
  public Optional<String> fault(boolean hasStatedType) {
    if (fault != null
        || hasStatedType
        || scalarType(valueTypes.keySet()).isPresent()
        || valueTypes.keySet().equals(Set.of(ValueType.OBJECT))
        || valueTypes.keySet().equals(Set.of(ValueType.ARRAY))) {
      return Optional.ofNullable(fault);
    }
    List<ValueType> seen = List.copyOf(valueTypes.keySet());
    int culprit =
        IntStream.range(0, seen.size())
            .skip(seen.size() == 1 ? 0 : 1)
            .filter(i -> scalarType(Set.copyOf(seen.subList(0, i + 1))).isEmpty())
            .findFirst()
            .orElseThrow();
    Place first = requireNonNull(valueTypes.get(seen.get(0)));
    String rival =
        culprit == 0
            ? ""
            : " but line %s of %s has %s, and no type holds both exactly"
                .formatted(first.line(), first.file(), seen.get(0).noun);
    String cause =
        "has %s in '%s'%s; correct it, or give the column a type under 'columns'"
            .formatted(seen.get(culprit).noun, name, rival);
    return Optional.of(
        requireNonNull(valueTypes.get(seen.get(culprit)))
            .describe(cause + MalformedFileException.WHERE));
  }

  boolean has(ValueType valueType) {
    return valueTypes.containsKey(valueType);
  }

  void add(ValueType valueType, Place place) {
    valueTypes.putIfAbsent(valueType, place);
  }

  void fail(Place place, String cause) {
    if (fault == null) {
      fault = place.describe(cause);
    }
  }

  JsonShape element() {
    if (element == null) {
      element = new JsonShape("");
    }
    return element;
  }

  /** Returns the shape under a key of the object numbered {@code object}. */
  JsonShape field(String key, long object, Supplier<Place> place) {
    JsonShape field = field(key, place);
    if (field.lastObject == object) {
      field.fail(place.get(), "has the key '" + key + "' twice; remove one");
    }
    field.lastObject = object;
    return field;
  }

  private JsonShape field(String key, Supplier<Place> place) {
    String lower = key.toLowerCase(Locale.ROOT);
    JsonShape field = fields.get(lower);
    if (field == null) {
      field = new JsonShape(key);
      hasTooManyKeys |= fields.size() == MAX_KEYS;
      if (!hasTooManyKeys) {
        field.firstSeen = place.get();
        fields.put(lower, field);
      }
    } else if (!field.name.equals(key)) {
      field.fail(
          place.get(),
          "has the key '" + key + "', which is '" + field.name + "' elsewhere; spell it one way");
    }
    return field;
  }

  private void absorb(JsonShape other) {
    other.valueTypes.forEach(valueTypes::putIfAbsent);
    fault = fault == null ? other.fault : fault;
    for (JsonShape field : other.fields.values()) {
      field(field.name, () -> requireNonNull(field.firstSeen)).absorb(field);
    }
    hasTooManyKeys |= other.hasTooManyKeys;
    if (other.element != null) {
      element().absorb(other.element);
    }
  }

  private static Optional<DataType> scalarType(Set<ValueType> seen) {
    return Stream.of(
            Map.entry(EnumSet.noneOf(ValueType.class), DataType.UNKNOWN),
            Map.entry(EnumSet.of(ValueType.BOOLEAN), DataType.BOOLEAN),
            Map.entry(EnumSet.of(ValueType.TEXT, ValueType.NUMBER_WORD), DataType.TEXT),
            Map.entry(EnumSet.of(ValueType.SMALL_WHOLE, ValueType.WHOLE), DataType.BIGINT),
            Map.entry(
                EnumSet.range(ValueType.SMALL_WHOLE, ValueType.HUGE_WHOLE),
                DataType.decimal(DataType.MAX_PRECISION, 0)),
            Map.entry(
                EnumSet.of(ValueType.SMALL_WHOLE, ValueType.FRACTION, ValueType.NUMBER_WORD),
                DataType.DOUBLE))
        .filter(candidate -> candidate.getKey().containsAll(seen))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}

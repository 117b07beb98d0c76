package dev.quern.model.table;

import static java.util.stream.Collectors.joining;

import dev.quern.model.table.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The members of a struct, array or map type.
 *
 * @param members a struct's fields, an array's element, or a map's key and value
 */
public record NestedType(Form form, List<Column> members) {
  private static final Pattern BRACKETED = Pattern.compile("(?is)(struct|row|array|map)\\((.*)\\)");
  private static final Pattern SUFFIXED = Pattern.compile("(?s)(.*)\\[\\d*]");
  private static final Pattern FIELD =
      Pattern.compile("(?s)(?:\"((?:[^\"]++|\"\")++)\"|([^\\s\"(]+)) (.+)");

  /** The ways in which values nest. */
  public enum Form {
    STRUCT,
    ARRAY,
    MAP
  }

  public static DataType struct(List<Column> fields) {
    return new NestedType(Form.STRUCT, List.copyOf(fields)).type();
  }

  public static DataType array(DataType element) {
    return new NestedType(Form.ARRAY, List.of(new Column("element", element))).type();
  }

  public static DataType map(DataType key, DataType value) {
    return new NestedType(Form.MAP, List.of(new Column("key", key), new Column("value", value)))
        .type();
  }

  /** Returns the members of a type, or empty if it is a scalar. */
  public static Optional<NestedType> of(DataType type) {
    return type.is(Kind.TEXT_ARRAY)
        ? Optional.of(new NestedType(Form.ARRAY, List.of(new Column("element", DataType.TEXT))))
        : Optional.ofNullable(type.nesting());
  }

  /** Parses a type's name as Quern or an engine spells it. {@code unnested} parses the scalars. */
  public static DataType parse(String text, Function<String, DataType> unnested) {
    Matcher list = SUFFIXED.matcher(text);
    if (list.matches()) {
      return array(parse(list.group(1), unnested));
    }
    Matcher nested = BRACKETED.matcher(text);
    if (!nested.matches()) {
      return unnested.apply(text);
    }
    List<String> members = split(nested.group(2));
    return switch (nested.group(1).toLowerCase(Locale.ROOT)) {
      case "array" -> array(parse(members.get(0), unnested));
      case "map" -> map(parse(members.get(0), unnested), parse(members.get(1), unnested));
      default -> parseFields(members, unnested);
    };
  }

  public DataType type() {
    return form == Form.ARRAY && member(0).is(Kind.TEXT)
        ? DataType.TEXT_ARRAY
        : new DataType(Kind.OTHER, 0, 0, DataType.Equality.EXACT, this);
  }

  public DataType member(int index) {
    return members.get(index).type();
  }

  /** Finds a member by name, ignoring case. */
  public Optional<Column> find(String name) {
    return members.stream().filter(member -> member.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Returns a type of the same form, with each member's type replaced. */
  public DataType mapTypes(UnaryOperator<DataType> change) {
    List<Column> changed =
        members.stream().map(each -> new Column(each.name(), change.apply(each.type()))).toList();
    return new NestedType(form, changed).type();
  }

  /** Joins the members' types with commas, each after its name if this is a struct. */
  public String list(Function<DataType, String> typeNames) {
    return members.stream()
        .map(
            member ->
                (form == Form.STRUCT ? '"' + member.name().replace("\"", "\"\"") + "\" " : "")
                    + typeNames.apply(member.type()))
        .collect(joining(", "));
  }

  @Override
  public String toString() {
    return form.name().toLowerCase(Locale.ROOT) + "(" + list(DataType::toString) + ")";
  }

  /** Parses a struct. One with unnamed fields is opaque, since SQL cannot refer to them. */
  private static DataType parseFields(List<String> members, Function<String, DataType> unnested) {
    List<Column> fields = new ArrayList<>();
    for (String member : members) {
      Matcher field = FIELD.matcher(member);
      if (!field.matches()) {
        return DataType.OTHER;
      }
      String name = field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\"");
      fields.add(new Column(name, parse(field.group(3), unnested)));
    }
    return struct(fields);
  }

  /** Splits at the commas that are outside brackets and quotes. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth == 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }
}

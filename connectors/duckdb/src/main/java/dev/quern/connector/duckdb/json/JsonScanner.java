package dev.quern.connector.duckdb.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.quern.connector.duckdb.csv.CellTypes;
import dev.quern.connector.duckdb.csv.Gzip;
import dev.quern.connector.duckdb.csv.MalformedFileException;
import dev.quern.connector.duckdb.json.JsonShape.ValueType;
import dev.quern.model.table.DataType;
import dev.quern.model.text.MalformedTextException;
import dev.quern.model.text.TextReader;
import dev.quern.warehouse.config.FileOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads every object of a file, since a sample would miss a rare value. */
public final class JsonScanner {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private static final Set<String> NUMBER_WORDS = Set.of("NaN", "Infinity", "-Infinity");
  private static final long EXACT_IN_DOUBLE = 1L << 53;
  private static final int MAX_DEPTH = 64;
  private static final int START = 1 << 16;

  /** Matches signs of UTF-16, and lines that end in a carriage return alone. */
  private static final Pattern NEEDS_COPY = Pattern.compile("\\x00|\\r[^\\n]");

  private final JsonParser parser;
  private final String name;
  private final FileOptions options;
  private final JsonShape shape = new JsonShape("");
  private long objects;

  /**
   * The result of a scan.
   *
   * @param tidy whether the engine can read the file as it is, or needs a copy
   */
  public record Result(JsonShape shape, long rows, boolean tidy) {}

  private JsonScanner(JsonParser parser, String name, FileOptions options) {
    this.parser = parser;
    this.name = name;
    this.options = options;
  }

  /** Scans a file, calling {@code checkRunning} now and then so that it can stop the scan. */
  public static Result scan(Path file, String name, FileOptions options, Runnable checkRunning)
      throws IOException {
    try (JsonParser parser = JSON.createParser(TextReader.open(Gzip.open(file)))) {
      Result result = new JsonScanner(parser, name, options).rows(checkRunning);
      return new Result(result.shape(), result.rows(), result.tidy() && startsAsPlainUtf8(file));
    } catch (MalformedTextException e) {
      throw new MalformedFileException(e.getMessage() + "; save the file as UTF-8");
    } catch (JsonEOFException e) {
      throw new MalformedFileException(
          "line "
              + e.getLocation().getLineNr()
              + " is cut short; the file may still be being written");
    } catch (JsonProcessingException e) {
      JsonLocation place = e.getLocation();
      throw new MalformedFileException(
          (place == null ? "it" : "line " + place.getLineNr())
              + " is not valid JSON in UTF-8: "
              + e.getOriginalMessage()
                  .replaceFirst("(?s):? (?:enable `|\\((?:start marker|for \\w+ starting)).*", ""));
    }
  }

  /**
   * Writes the objects again, one on each line. The values of columns with stated types become
   * text, so that no digit is lost to a double.
   */
  public static void copy(Path file, Path copy, FileOptions options, Runnable checkRunning)
      throws IOException {
    try (JsonParser in = JSON.createParser(TextReader.open(Gzip.open(file)));
        JsonGenerator out = JSON.createGenerator(Files.newOutputStream(copy))) {
      out.setRootValueSeparator(new SerializedString("\n"));
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        int depth = out.getOutputContext().getNestingDepth();
        if (token.isNumeric()) {
          if (depth == 1
              && options.columns().containsKey(in.currentName().toLowerCase(Locale.ROOT))) {
            out.writeString(in.getText());
          } else {
            out.writeNumber(in.getText());
          }
        } else if (depth > 0 || token == JsonToken.START_OBJECT) {
          out.copyCurrentEvent(in);
        }
        checkRunning.run();
      }
    }
  }

  private static boolean startsAsPlainUtf8(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      String start = new String(bytes.readNBytes(START), StandardCharsets.ISO_8859_1);
      return start.startsWith("{") && !NEEDS_COPY.matcher(start).find();
    }
  }

  private Result rows(Runnable checkRunning) throws IOException {
    long rows = 0;
    long lastLine = 0;
    boolean oneOnEachLine = true;
    boolean hasArray = false;
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      // Many programs save their rows as one array.
      if (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY
              && parser.getParsingContext().getNestingDepth() == 1)) {
        hasArray = true;
        continue;
      }
      long line = place().line();
      if (token != JsonToken.START_OBJECT) {
        throw new MalformedFileException(
            "line " + line + " is not an object; each row must be one");
      }
      object(shape);
      oneOnEachLine &= line > lastLine && line == place().line();
      lastLine = line;
      rows++;
      if (shape.hasTooManyKeys()) {
        throw new MalformedFileException(
            "by line %s its rows have more than %s different keys"
                .formatted(line, JsonShape.MAX_KEYS));
      }
      checkRunning.run();
    }
    if (rows == 1 && !oneOnEachLine && !hasArray) {
      throw new MalformedFileException(
          "it is one document and not JSON Lines; write each row on a line of its own, or start its name with _ to leave it out");
    }
    boolean hasStatedTypes = shape.fields().stream().anyMatch(field -> statedType(field) != null);
    return new Result(shape, rows, oneOnEachLine && !hasArray && !hasStatedTypes);
  }

  private void object(JsonShape object) throws IOException {
    long number = objects++;
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      JsonShape field = object.field(key, number, this::place);
      JsonToken token = parser.nextToken();
      DataType stated = object.equals(shape) ? statedType(field) : null;
      if (stated != null
          && token != JsonToken.VALUE_NULL
          && !CellTypes.holds(stated, parser.getText())) {
        field.fail(
            place(),
            "has a value in '%s' that is not of type %s; correct it, or change 'columns'"
                    .formatted(key, stated)
                + MalformedFileException.WHERE);
      }
      value(field, token);
    }
  }

  private void value(JsonShape value, JsonToken token) throws IOException {
    if (token == JsonToken.VALUE_NULL) {
      return;
    }
    ValueType valueType = typeOf(token);
    if (!value.has(valueType)) {
      value.add(valueType, place());
    }
    if (token.isStructStart() && parser.getParsingContext().getNestingDepth() > MAX_DEPTH) {
      throw new MalformedFileException(
          "line " + place().line() + " nests more than " + MAX_DEPTH + " deep");
    }
    if (token == JsonToken.START_OBJECT) {
      object(value);
    } else if (token == JsonToken.START_ARRAY) {
      for (JsonToken next = parser.nextToken();
          next != JsonToken.END_ARRAY;
          next = parser.nextToken()) {
        value(value.element(), next);
      }
    }
  }

  private ValueType typeOf(JsonToken token) throws IOException {
    return switch (token) {
      case START_OBJECT -> ValueType.OBJECT;
      case START_ARRAY -> ValueType.ARRAY;
      case VALUE_TRUE, VALUE_FALSE -> ValueType.BOOLEAN;
      case VALUE_NUMBER_INT -> wholeType();
      case VALUE_NUMBER_FLOAT ->
          Double.isFinite(parser.getDoubleValue()) || NUMBER_WORDS.contains(parser.getText())
              ? ValueType.FRACTION
              : ValueType.TOO_WIDE;
      default -> NUMBER_WORDS.contains(parser.getText()) ? ValueType.NUMBER_WORD : ValueType.TEXT;
    };
  }

  private ValueType wholeType() throws IOException {
    if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      return parser.getDecimalValue().precision() <= DataType.MAX_PRECISION
          ? ValueType.HUGE_WHOLE
          : ValueType.TOO_WIDE;
    }
    long value = parser.getLongValue();
    return value >= -EXACT_IN_DOUBLE && value <= EXACT_IN_DOUBLE
        ? ValueType.SMALL_WHOLE
        : ValueType.WHOLE;
  }

  private @Nullable DataType statedType(JsonShape column) {
    return options.columns().isEmpty()
        ? null
        : options.columns().get(column.name().toLowerCase(Locale.ROOT));
  }

  private JsonShape.Place place() {
    return new JsonShape.Place(name, parser.currentTokenLocation().getLineNr());
  }
}

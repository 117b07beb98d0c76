package dev.quern.bi.session;

import dev.quern.bi.type.Encodings;
import dev.quern.bi.type.TextOutput;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How COPY writes rows, byte for byte as PostgreSQL does. */
sealed interface CopyFormat {
  byte[] header(RowFormat layout);

  byte[] row(@Nullable Object[] values, RowFormat layout);

  default byte[] trailer() {
    return new byte[0];
  }

  /** Writes each value in its binary form, after its length. */
  record Binary() implements CopyFormat {
    @Override
    public byte[] header(RowFormat layout) {
      // The signature is followed by zeros: no flags and no extension.
      return Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(StandardCharsets.ISO_8859_1), 19);
    }

    @Override
    public byte[] row(@Nullable Object[] values, RowFormat layout) {
      var row = new ByteArrayOutputStream();
      row.writeBytes(ByteBuffer.allocate(2).putShort((short) values.length).array());
      for (int i = 0; i < values.length; i++) {
        Object value = values[i];
        byte[] bytes = value == null ? new byte[0] : layout.encode(i, value);
        row.writeBytes(ByteBuffer.allocate(4).putInt(value == null ? -1 : bytes.length).array());
        row.writeBytes(bytes);
      }
      return row.toByteArray();
    }

    @Override
    public byte[] trailer() {
      return new byte[] {-1, -1};
    }
  }

  /** Writes a line for each row. Without {@code quotes}, backslashes protect special characters. */
  record Lines(char delimiter, String forNull, boolean hasHeader, @Nullable Quotes quotes)
      implements CopyFormat {
    @Override
    public byte[] header(RowFormat layout) {
      Stream<String> names = layout.columns().stream().map(it -> field(it.name(), false, layout));
      return hasHeader ? line(names, layout) : new byte[0];
    }

    @Override
    public byte[] row(@Nullable Object[] values, RowFormat layout) {
      boolean isForced = quotes != null && quotes.isForced();
      Function<@Nullable Object, String> field =
          value ->
              value == null
                  ? forNull
                  : field(TextOutput.of(value, layout.zone()), isForced, layout);
      return line(Arrays.stream(values).map(field), layout);
    }

    private byte[] line(Stream<String> fields, RowFormat layout) {
      return Encodings.encode(
          fields.collect(Collectors.joining(String.valueOf(delimiter), "", "\n")),
          layout.charset());
    }

    private String field(String text, boolean isForced, RowFormat layout) {
      if (quotes == null) {
        return withBackslashes(text);
      }
      boolean looksLikeTheEnd = layout.columns().size() == 1 && text.equals("\\.");
      boolean isPlain =
          !text.equals(forNull)
              && text.chars()
                  .noneMatch(c -> c == delimiter || c == quotes.quote() || c == '\n' || c == '\r');
      return isPlain && !isForced && !looksLikeTheEnd ? text : quotes.around(text);
    }

    private String withBackslashes(String text) {
      var escaped = new StringBuilder(text.length());
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        int special = "\b\f\n\r\t\013\\".indexOf(c);
        escaped.append(special >= 0 || c == delimiter ? "\\" : "");
        escaped.append(special >= 0 ? "bfnrtv\\".charAt(special) : c);
      }
      return escaped.toString();
    }
  }

  /** The quotes of CSV. If forced, they stand around every value but NULL. */
  record Quotes(char quote, char escape, boolean isForced) {
    String around(String text) {
      var quoted = new StringBuilder().append(quote);
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c == quote || c == escape) {
          quoted.append(escape);
        }
        quoted.append(c);
      }
      return quoted.append(quote).toString();
    }
  }
}

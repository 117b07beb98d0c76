package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.BinaryOutput;
import dev.quern.bi.type.Encodings;
import dev.quern.bi.type.ResultColumn;
import dev.quern.bi.type.TextOutput;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;

/**
 * How rows are written for the client.
 *
 * @param binary has a bit set for each column that is sent in binary
 */
public record RowFormat(List<ResultColumn> columns, BitSet binary, ZoneId zone, Charset charset) {
  /**
   * {@code formats} is empty if all columns are text, or has one entry for all, or one for each.
   */
  static RowFormat of(List<ResultColumn> columns, List<Boolean> formats, SessionSettings settings) {
    if (formats.size() > 1 && formats.size() != columns.size()) {
      throw new PgException(
          SqlState.PROTOCOL_VIOLATION,
          "bind message has %d result formats but query has %d columns"
              .formatted(formats.size(), columns.size()));
    }
    BitSet binary = new BitSet();
    for (int column = 0; column < columns.size() && !formats.isEmpty(); column++) {
      binary.set(column, formats.get(formats.size() == 1 ? 0 : column));
    }
    return new RowFormat(columns, binary, settings.caller().zone(), settings.charset());
  }

  public byte[] encode(int column, Object value) {
    return binary.get(column)
        ? BinaryOutput.of(value, columns.get(column).type(), zone, charset)
        : Encodings.encode(TextOutput.of(value, zone), charset);
  }
}

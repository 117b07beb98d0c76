package dev.quern.bi.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.session.ParsedStatement;
import dev.quern.bi.session.Replies;
import dev.quern.bi.session.RowFormat;
import dev.quern.bi.session.Transaction;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the messages that the server sends. */
final class BackendMessages implements Replies {
  private final MessageWriter out;
  private Charset charset = UTF_8;

  BackendMessages(MessageWriter out) {
    this.out = out;
  }

  void use(Charset clientEncoding) {
    charset = clientEncoding;
  }

  @Override
  public void describe(RowFormat format) {
    out.begin('T').int16(format.columns().size());
    for (int i = 0; i < format.columns().size(); i++) {
      ResultColumn column = format.columns().get(i);
      out.string(column.name(), format.charset()).int32(0).int16(0);
      out.int32(column.type().oid()).int16(column.type().size()).int32(column.modifier());
      out.int16(format.binary().get(i) ? 1 : 0);
    }
    out.end();
  }

  @Override
  public void row(@Nullable Object[] values, RowFormat format) {
    out.begin('D').int16(values.length);
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value == null) {
        out.int32(-1);
      } else {
        byte[] bytes = format.encode(i, value);
        out.int32(bytes.length).bytes(bytes);
      }
    }
    out.end();
  }

  @Override
  public void copyOut(int columns, boolean isBinary) {
    int format = isBinary ? 1 : 0;
    out.begin('H').letter((char) format).int16(columns);
    for (int i = 0; i < columns; i++) {
      out.int16(format);
    }
    out.end();
  }

  @Override
  public void copyData(byte[] bytes) {
    out.begin('d').bytes(bytes).end();
  }

  @Override
  public void copyDone() {
    out.begin('c').end();
  }

  @Override
  public void noData() {
    out.begin('n').end();
  }

  @Override
  public void complete(String tag) {
    out.begin('C').string(tag, charset).end();
  }

  @Override
  public void suspended() {
    out.begin('s').end();
  }

  @Override
  public void emptyQuery() {
    out.begin('I').end();
  }

  @Override
  public void notice(String message) {
    report('N', "NOTICE", SqlState.SUCCESSFUL_COMPLETION, message).letter('\0').end();
  }

  @Override
  public void warning(SqlState state, String message) {
    report('N', "WARNING", state, message).letter('\0').end();
  }

  @Override
  public long mark() {
    return out.mark();
  }

  @Override
  public boolean retract(long mark) {
    return out.retract(mark);
  }

  void parsed() {
    out.begin('1').end();
  }

  void bound() {
    out.begin('2').end();
  }

  void closed() {
    out.begin('3').end();
  }

  void parameters(List<PgType> types) {
    out.begin('t').int16(types.size());
    types.forEach(type -> out.int32(type.oid()));
    out.end();
  }

  void setting(String name, String value) {
    out.begin('S').string(name, charset).string(value, charset).end();
  }

  void cancelKey(int processId, int secret) {
    out.begin('K').int32(processId).int32(secret).end();
  }

  void ready(Transaction.Status status) {
    char letter =
        switch (status) {
          case IDLE -> 'I';
          case IN_BLOCK -> 'T';
          case FAILED -> 'E';
        };
    out.begin('Z').letter(letter).end();
    out.flush();
  }

  void error(PgException failure) {
    failure("ERROR", failure);
  }

  void fatal(PgException failure) {
    failure("FATAL", failure);
  }

  void flush() {
    out.flush();
  }

  private void failure(String severity, PgException failure) {
    report('E', severity, failure.state(), failure.getMessage());
    failure.detail().ifPresent(detail -> out.letter('D').string(detail, charset));
    if (failure.position() > 0) {
      out.letter('P').string(Integer.toString(failure.position()), charset);
    }
    if (failure.getMessage().equals(ParsedStatement.CHANGED)) {
      out.letter('R').string("RevalidateCachedQuery", charset);
    }
    out.letter('\0').end();
    out.flush();
  }

  private MessageWriter report(char type, String severity, SqlState state, String message) {
    out.begin(type).letter('S').string(severity, charset).letter('V').string(severity, charset);
    return out.letter('C').string(state.code(), charset).letter('M').string(message, charset);
  }
}

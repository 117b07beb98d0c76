package dev.quern.bi.wire;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.session.ClientSession;
import dev.quern.bi.session.ParsedStatement;
import dev.quern.bi.session.RowFormat;
import dev.quern.bi.session.Transaction;
import dev.quern.bi.type.BinaryInput;
import dev.quern.bi.type.Encodings;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.TextInput;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns each message of a signed-in client into a step of its session. */
final class Dispatcher {
  private static final Set<SqlState> FOUND_BY_PARSING =
      EnumSet.of(
          SqlState.SYNTAX_ERROR,
          SqlState.UNDEFINED_TABLE,
          SqlState.UNDEFINED_COLUMN,
          SqlState.READ_ONLY_SQL_TRANSACTION);

  /** A statement whose Parse was acknowledged at {@code mark}, before anything planned it. */
  private record Unchecked(String name, long mark) {}

  private final ClientSession session;
  private final BackendMessages responses;
  private final StatementMonitor activity;
  private boolean isSkippingToSync;

  // Replies are not due before a Flush or Sync, so planning waits to see whether Execute follows.
  private @Nullable Unchecked unchecked;
  private @Nullable String portalToDescribe;

  Dispatcher(ClientSession session, BackendMessages responses, StatementMonitor activity) {
    this.session = session;
    this.responses = responses;
    this.activity = activity;
  }

  void handle(FrontendMessage message) {
    if (isSkippingToSync && message.type != 'S') {
      return;
    }
    try {
      step(message);
    } catch (FatalException fatal) {
      throw fatal;
    } catch (RuntimeException failure) {
      report(PgException.of(failure));
      isSkippingToSync = true;
    }
    if (message.type == 'S' || message.type == 'Q' || message.type == 'F') {
      isSkippingToSync = false;
      ready();
    }
  }

  void ready() {
    Transaction.Status status = session.sync();
    responses.use(session.charset());
    session.unreportedSettings().forEach(responses::setting);
    responses.ready(status);
  }

  private void step(FrontendMessage message) {
    switch (message.type) {
      case 'B' -> bind(message);
      case 'D' -> describe(message.letter(), message.string());
      case 'E' -> execute(message.string(), Math.max(0, message.int32()));
      case 'P' -> parse(message);
      case 'C' -> close(message.letter(), message.string());
      case 'Q' -> {
        String text = message.string();
        planDeferred();
        activity.run(session.statementTimeout(), cancellation -> session.query(text, cancellation));
      }
      case 'H' -> {
        planDeferred();
        responses.flush();
      }
      case 'S' -> planDeferred();
      case 'F' ->
          throw new PgException(SqlState.FEATURE_NOT_SUPPORTED, "function calls are not supported");
      // These are the rest of a COPY that was refused.
      case 'd', 'c', 'f' -> {}
      default ->
          throw new FatalException(
              SqlState.PROTOCOL_VIOLATION, "invalid frontend message type " + (int) message.type);
    }
  }

  private void parse(FrontendMessage message) {
    String name = message.string();
    String text = message.string();
    List<PgType> types =
        IntStream.range(0, message.count()).mapToObj(i -> PgType.withOid(message.int32())).toList();
    message.end();
    planDeferred();
    session.parse(name, text, types);
    unchecked = new Unchecked(name, responses.mark());
    responses.parsed();
  }

  private void bind(FrontendMessage message) {
    String portal = message.string();
    String name = message.string();
    if (portalToDescribe != null || (unchecked != null && !unchecked.name().equals(name))) {
      planDeferred();
    }
    ParsedStatement prepared = session.statement(name);
    List<Boolean> formats = message.formats();
    int count = message.count();
    if (count != prepared.parameterTypes().size()
        || (formats.size() > 1 && formats.size() != count)) {
      throw new PgException(
          SqlState.PROTOCOL_VIOLATION,
          "bind message supplies %d parameters, but prepared statement \"%s\" requires %d"
              .formatted(count, name, prepared.parameterTypes().size()));
    }
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int length = message.int32();
      boolean isBinary = !formats.isEmpty() && formats.get(formats.size() == 1 ? 0 : i);
      if (length == -1) {
        parameters.add(new Parameter(prepared.parameterTypes().get(i), null));
      } else {
        byte[] bytes = message.bytes(length);
        parameters.add(
            isBinary ? binary(bytes, prepared, i) : text(bytes, prepared.parameterTypes().get(i)));
      }
    }
    List<Boolean> resultFormats = message.formats();
    message.end();
    session.bind(portal, prepared, parameters, resultFormats);
    responses.bound();
  }

  private Parameter binary(byte[] bytes, ParsedStatement prepared, int index) {
    if (prepared.parameterTypes().get(index) == PgType.UNKNOWN) {
      session.describe(prepared);
    }
    PgType type = prepared.parameterTypes().get(index);
    return new Parameter(type, BinaryInput.of(bytes, type, session.charset()));
  }

  private Parameter text(byte[] bytes, PgType type) {
    return new Parameter(
        type, TextInput.of(Encodings.decode(bytes, session.charset()), type, session.zone()));
  }

  private void describe(char kind, String name) {
    if (portalToDescribe != null
        || (kind == 'S' && unchecked != null && !unchecked.name().equals(name))) {
      planDeferred();
    }
    if (kind == 'P') {
      portalToDescribe = name;
    } else if (kind == 'S') {
      ParsedStatement prepared = session.statement(name);
      Optional<RowFormat> format = session.describe(prepared);
      unchecked = null;
      responses.parameters(prepared.parameterTypes());
      session.promise(prepared, format);
    } else {
      throw new FatalException(SqlState.PROTOCOL_VIOLATION, "invalid DESCRIBE message subtype");
    }
  }

  private void execute(String portal, int limit) {
    if (portal.equals(portalToDescribe)) {
      portalToDescribe = null;
      activity.run(
          session.statementTimeout(),
          cancellation -> session.describeAndExecute(portal, limit, cancellation));
    } else {
      describePendingPortal();
      activity.run(
          session.statementTimeout(), cancellation -> session.execute(portal, limit, cancellation));
    }
    unchecked = null;
  }

  private void close(char kind, String name) {
    planDeferred();
    switch (kind) {
      case 'S' -> session.closeStatement(name);
      case 'P' -> session.closePortal(name);
      default ->
          throw new FatalException(SqlState.PROTOCOL_VIOLATION, "invalid CLOSE message subtype");
    }
    responses.closed();
  }

  /** Does the planning that was put off for an Execute that has not come. */
  private void planDeferred() {
    if (portalToDescribe == null && unchecked != null) {
      try {
        session.check(session.statement(unchecked.name()));
      } catch (PgException failure) {
        // Any other error may be due to the parameters having no values.
        if (FOUND_BY_PARSING.contains(failure.state())) {
          throw failure;
        }
      }
    }
    describePendingPortal();
    unchecked = null;
  }

  private void describePendingPortal() {
    if (portalToDescribe != null) {
      session.describePortal(portalToDescribe);
      portalToDescribe = null;
    }
  }

  private void report(PgException failure) {
    // PostgreSQL would have refused the Parse itself.
    if (unchecked != null
        && FOUND_BY_PARSING.contains(failure.state())
        && responses.retract(unchecked.mark())) {
      session.closeStatement(unchecked.name());
    }
    unchecked = null;
    portalToDescribe = null;
    session.fail();
    responses.error(failure);
  }
}

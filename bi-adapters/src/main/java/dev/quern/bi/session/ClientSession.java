package dev.quern.bi.session;

import dev.quern.bi.backend.Account;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.session.PortalRunner.RowDescription;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's conversation, in the steps of the protocol. Used by one thread. */
public final class ClientSession implements AutoCloseable {
  private final SessionState state;
  private final PortalRunner runner;
  private final Replies replies;
  private final RecentStatements recent = new RecentStatements();
  private final Map<String, String> reported = new HashMap<>();
  private @Nullable SessionSettings lastReported;

  /** {@code startup} are the settings that the client connected with, to which RESET returns. */
  public ClientSession(
      SharedResources sources,
      Account account,
      int processId,
      Map<String, String> startup,
      Replies replies) {
    SessionSettings settings = SessionSettings.of(account, processId, sources);
    for (var setting : startup.entrySet()) {
      settings = settings.with(setting.getKey(), setting.getValue());
    }
    this.state = new SessionState(settings, replies);
    this.runner = new PortalRunner(sources, state, replies);
    this.replies = replies;
  }

  /** Runs the statements of a simple query until one fails. */
  public void query(String text, Cancellation cancellation) {
    state.statements.remove("");
    state.portals.remove("");
    // All are parsed first, so that a syntax error in a later command runs none.
    List<ParsedStatement> statements =
        recent.of(text).stream().map(each -> new ParsedStatement(each, List.of())).toList();
    if (statements.isEmpty()) {
      replies.emptyQuery();
    }
    for (ParsedStatement prepared : statements) {
      if (!prepared.parameterTypes().isEmpty()) {
        throw new PgException(
            SqlState.UNDEFINED_PARAMETER,
            "there is no parameter $" + prepared.parameterTypes().size());
      }
      run(new Portal(prepared, List.of(), List.of(), false), 0, RowDescription.SEND, cancellation);
    }
  }

  public void parse(String name, String text, List<PgType> declared) {
    List<SqlText> statements = recent.of(text);
    if (statements.size() > 1) {
      throw new PgException(
          SqlState.SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
    }
    var prepared =
        new ParsedStatement(
            statements.isEmpty() ? SqlText.of("", Language.QUERY) : statements.get(0), declared);
    requireUsable(prepared.command);
    state.statements.add(name, prepared);
  }

  public ParsedStatement statement(String name) {
    return state.statements.get(name);
  }

  /** Plans a statement without values, which finds its faults and the types of its parameters. */
  public Optional<RowFormat> describe(ParsedStatement prepared) {
    requireUsable(prepared.command);
    Optional<List<ResultColumn>> columns = placed(prepared, () -> runner.describe(prepared));
    return columns.map(found -> RowFormat.of(found, List.of(), settings()));
  }

  /** Plans a statement only to find its faults. */
  public void check(ParsedStatement prepared) {
    describe(new ParsedStatement(prepared.statement, prepared.parameterTypes()));
  }

  /** Describes a statement to the client, which may rely on that from then on. */
  public void promise(ParsedStatement prepared, Optional<RowFormat> format) {
    format.ifPresent(found -> prepared.promise(found.columns()));
    format.ifPresentOrElse(replies::describe, replies::noData);
  }

  public void bind(
      String portal,
      ParsedStatement prepared,
      List<Parameter> parameters,
      List<Boolean> binaryResults) {
    requireUsable(prepared.command);
    state.open(portal, new Portal(prepared, parameters, binaryResults, false));
  }

  public void describePortal(String name) {
    Portal portal = state.portals.get(name);
    requireUsable(portal.prepared.command);
    promise(
        portal.prepared,
        placed(portal.prepared, () -> runner.columns(portal))
            .map(columns -> runner.format(portal, columns)));
  }

  /** Runs a portal. A {@code limit} of 0 means all the rows. */
  public void execute(String name, long limit, Cancellation cancellation) {
    run(state.portals.get(name), limit, RowDescription.OMIT, cancellation);
  }

  /** Describes and runs a portal in one step, so that its query is planned only once. */
  public void describeAndExecute(String name, long limit, Cancellation cancellation) {
    Portal portal = state.portals.get(name);
    if (portal.hasRun || !PortalRunner.givesRows(portal.prepared.command)) {
      describePortal(name);
      execute(name, limit, cancellation);
    } else {
      run(portal, limit, RowDescription.SEND, cancellation);
    }
  }

  public void closeStatement(String name) {
    state.statements.remove(name);
  }

  public void closePortal(String name) {
    state.portals.remove(name);
  }

  public void fail() {
    state.fail();
  }

  /** Ends the implicit transaction, and says what state that leaves. */
  public Transaction.Status sync() {
    state.sync();
    return state.transaction.status();
  }

  /** Returns the reported settings that have changed since the client was last told. */
  public Map<String, String> unreportedSettings() {
    Map<String, String> news = new LinkedHashMap<>();
    if (!settings().equals(lastReported)) {
      lastReported = settings();
      for (String name : KnownSettings.REPORTED) {
        String value = settings().get(name);
        if (!value.equals(reported.put(name, value))) {
          news.put(name, value);
        }
      }
    }
    return news;
  }

  public ZoneId zone() {
    return settings().caller().zone();
  }

  public Charset charset() {
    return settings().charset();
  }

  /** Returns whether the client is in the middle of a result, even if no statement is running. */
  public boolean hasResultPartRead() {
    for (Portal portal : state.portals.all()) {
      if (portal.stream != null && portal.stream.isPartRead()) {
        return true;
      }
    }
    return false;
  }

  /** Returns the statement timeout, which is zero if there is none. */
  public Duration statementTimeout() {
    return settings().timeout();
  }

  @Override
  public void close() {
    state.portals.drop(null);
  }

  private void run(
      Portal portal, long limit, RowDescription description, Cancellation cancellation) {
    requireUsable(portal.prepared.command);
    try {
      cancellation.check();
      runner.run(portal, limit, description, cancellation);
    } catch (RuntimeException failure) {
      // However a cancelled query failed, the client needs the reason for cancelling it.
      cancellation.check();
      throw PgException.of(failure, portal.prepared.statement);
    }
  }

  private static <T> T placed(ParsedStatement prepared, Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException failure) {
      throw PgException.of(failure, prepared.statement);
    }
  }

  private void requireUsable(Command command) {
    boolean recovers =
        command instanceof Command.End
            || command instanceof Command.RollbackTo
            || command instanceof Command.Empty;
    if (state.transaction.status() == Transaction.Status.FAILED && !recovers) {
      throw new PgException(
          SqlState.IN_FAILED_SQL_TRANSACTION,
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  private SessionSettings settings() {
    return state.transaction.settings();
  }
}

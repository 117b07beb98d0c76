package dev.quern.bi.session;

import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.QuerySource;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.bi.type.TextInput;
import dev.quern.model.error.Cancellation;
import dev.quern.sql.SqlText;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs portals, and sends their rows. */
final class PortalRunner {
  /** Each running stream may hold a thread and a session of the engine. */
  private static final int MOST_RUNNING_STREAMS = 16;

  private static final List<ResultColumn> ALL_SETTINGS =
      Stream.of("name", "setting", "description")
          .map(name -> new ResultColumn(name, PgType.TEXT))
          .toList();

  /** Whether the client is to be told the columns before the rows. */
  enum RowDescription {
    SEND,
    OMIT
  }

  private final SharedResources sources;
  private final SessionState session;
  private final Replies replies;

  PortalRunner(SharedResources sources, SessionState session, Replies replies) {
    this.sources = sources;
    this.session = session;
    this.replies = replies;
  }

  /** Types a statement's parameters, and gives its columns if it has any. */
  Optional<List<ResultColumn>> describe(ParsedStatement prepared) {
    List<Parameter> open =
        prepared.parameterTypes().stream().map(type -> new Parameter(type, null)).toList();
    SqlText target =
        prepared.command instanceof Command.Declare declare ? declare.query() : prepared.statement;
    if (!(prepared.command instanceof Command.Select)
        && !(prepared.command instanceof Command.Declare)) {
      prepared.infer(List.of());
      return columns(new Portal(prepared, open, List.of(), false));
    }
    QuerySource.Signature signature = sources.of(target).describe(query(target, open));
    prepared.infer(signature.parameters());
    return Optional.of(signature.columns())
        .filter(any -> prepared.command instanceof Command.Select);
  }

  Optional<List<ResultColumn>> columns(Portal portal) {
    Command command = portal.prepared.command;
    if (portal.stream != null) {
      return Optional.of(portal.stream.header().columns());
    } else if (command instanceof Command.Select select) {
      return Optional.of(
          sources.of(select.query()).columns(query(select.query(), portal.parameters)));
    } else if (command instanceof Command.Execute execute) {
      return columns(portalOf(execute, portal));
    } else if (command instanceof Command.Fetch fetch) {
      return columns(session.portals.get(fetch.cursor()));
    } else if (command instanceof Command.Show show) {
      String name = show.name();
      return Optional.of(
          name == null
              ? ALL_SETTINGS
              : List.of(new ResultColumn(settings().entry(name).getKey(), PgType.TEXT)));
    }
    return command instanceof Command.SetConfig set
        ? Optional.of(List.of(new ResultColumn(set.label(), PgType.TEXT)))
        : Optional.empty();
  }

  RowFormat format(Portal portal, List<ResultColumn> columns) {
    boolean fetchesBinary =
        portal.binaryResults.isEmpty()
            && portal.prepared.command instanceof Command.Fetch fetch
            && session.portals.get(fetch.cursor()).binaryResults.equals(List.of(true));
    return RowFormat.of(columns, fetchesBinary ? List.of(true) : portal.binaryResults, settings());
  }

  static boolean givesRows(Command command) {
    return command instanceof Command.Select
        || command instanceof Command.Execute
        || command instanceof Command.Fetch
        || command instanceof Command.Show
        || command instanceof Command.SetConfig;
  }

  /** Runs a portal. A {@code limit} of 0 means all the rows. */
  void run(Portal portal, long limit, RowDescription description, Cancellation cancellation) {
    Command command = portal.prepared.command;
    var sender =
        new ResultSender(
            replies, columns -> announce(portal, columns, description), replies::row, cancellation);
    if (command instanceof Command.Select) {
      runQuery(portal, portal, limit, sender, cancellation);
    } else if (command instanceof Command.Execute execute) {
      runQuery(portal, portalOf(execute, portal), limit, sender, cancellation);
    } else if (command instanceof Command.Fetch fetch) {
      RowStream stream = cursor(fetch.cursor(), cancellation);
      sender.start(stream.header().columns(), List.of());
      long left = fetch.rows() - portal.rowsSent;
      boolean isCut = sender.copy(stream, Math.min(left, most(limit))) && sender.rows() < left;
      portal.rowsSent += sender.rows();
      end(isCut, "FETCH " + portal.rowsSent);
    } else if (command instanceof Command.Move move) {
      replies.complete("MOVE " + skip(cursor(move.cursor(), cancellation), move.rows()));
    } else if (command instanceof Command.Declare declare) {
      declare(declare, portal.parameters, cancellation);
    } else if (command instanceof Command.Copy copy) {
      copy(copy, portal.parameters, cancellation);
    } else if (command instanceof Command.Show show) {
      end(show(show.name(), portal, limit, sender), "SHOW");
    } else if (command instanceof Command.SetConfig set) {
      Command.Set change = set.change(portal.parameters);
      String tag = session.run(change);
      end(show(change.name(), portal, limit, sender), tag);
    } else if (command instanceof Command.Empty) {
      replies.emptyQuery();
    } else {
      replies.complete(session.run(command));
    }
  }

  /** {@code portal} keeps the progress of {@code target}, which differs only for an EXECUTE. */
  private void runQuery(
      Portal portal, Portal target, long limit, ResultSender sender, Cancellation cancellation) {
    SqlText statement = target.prepared.statement;
    boolean isFirst = !portal.hasRun;
    portal.hasRun = true;
    if (isFirst && limit == 0) {
      sources.of(statement).run(query(statement, target.parameters), sender, cancellation);
    } else if (isFirst || portal.stream != null) {
      RowStream stream = portal.stream == null ? open(target) : portal.stream;
      portal.stream = stream;
      stream.follow(cancellation);
      sender.start(stream.header().columns(), isFirst ? stream.header().notices() : List.of());
      if (sender.copy(stream, most(limit))) {
        replies.suspended();
        return;
      }
    }
    replies.complete(statement.isExplain() ? "EXPLAIN" : "SELECT " + sender.rows());
  }

  private void declare(
      Command.Declare declare, List<Parameter> parameters, Cancellation cancellation) {
    if (!declare.isHeld()) {
      session.transaction.requireBlock("DECLARE CURSOR");
    }
    var query = new ParsedStatement(declare.query(), List.of());
    List<Boolean> formats = List.of(declare.isBinary());
    session.open(declare.name(), new Portal(query, parameters, formats, declare.isHeld()));
    try {
      cursor(declare.name(), cancellation).header().notices().forEach(replies::notice);
    } catch (RuntimeException failure) {
      session.portals.remove(declare.name());
      throw PgException.of(failure, declare.query());
    }
    replies.complete("DECLARE CURSOR");
  }

  private void copy(Command.Copy copy, List<Parameter> parameters, Cancellation cancellation) {
    SqlText target = copy.query();
    try {
      new CopyOut(replies, copy.format(), settings())
          .run(sources.of(target), query(target, parameters), cancellation);
    } catch (RuntimeException failure) {
      throw PgException.of(failure, target);
    }
  }

  private RowStream cursor(String name, Cancellation cancellation) {
    Portal cursor = session.portals.get(name);
    if (cursor.stream == null) {
      if (cursor.hasRun || !(cursor.prepared.command instanceof Command.Select)) {
        throw new PgException(
            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
            "cursor \"" + name + "\" has no rows to fetch");
      }
      cursor.stream = open(cursor);
      cursor.hasRun = true;
    }
    cursor.stream.follow(cancellation);
    return cursor.stream;
  }

  private RowStream open(Portal portal) {
    long running =
        session.portals.all().stream()
            .filter(each -> each.stream != null && each.stream.isRunning())
            .count();
    if (running >= MOST_RUNNING_STREAMS) {
      throw new PgException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a connection may have at most " + MOST_RUNNING_STREAMS + " large results part read");
    }
    SqlText statement = portal.prepared.statement;
    return RowStream.open(
        sources.of(statement), query(statement, portal.parameters), sources.threads());
  }

  private RowFormat announce(
      Portal portal, List<ResultColumn> columns, RowDescription description) {
    if (description == RowDescription.OMIT) {
      return format(portal, portal.prepared.asPromised(columns));
    }
    portal.prepared.promise(columns);
    RowFormat format = format(portal, columns);
    replies.describe(format);
    return format;
  }

  private Portal portalOf(Command.Execute execute, Portal outer) {
    ParsedStatement prepared = session.statements.get(execute.name());
    if (!(prepared.command instanceof Command.Select)
        || prepared.parameterTypes().size() != execute.arguments().size()) {
      throw new PgException(
          SqlState.SYNTAX_ERROR,
          "\"%s\" is not a query of %d parameters"
              .formatted(execute.name(), execute.arguments().size()));
    }
    ZoneId zone = settings().caller().zone();
    List<Parameter> arguments = new ArrayList<>();
    for (Parameter given : execute.arguments()) {
      PgType type = prepared.parameterTypes().get(arguments.size());
      Object value = given.value() instanceof String text ? TextInput.of(text, type, zone) : null;
      arguments.add(new Parameter(type, value));
    }
    return new Portal(prepared, arguments, outer.binaryResults, false);
  }

  /** Sends the rows of SHOW, and returns whether the limit left some unsent. */
  private boolean show(@Nullable String name, Portal portal, long limit, ResultSender sender) {
    sender.start(columns(portal).orElseThrow(), List.of());
    List<Object[]> rows = new ArrayList<>();
    if (name == null) {
      Map<String, String> all = settings().caller().settings();
      all.forEach((key, value) -> rows.add(new Object[] {key, value, ""}));
    } else {
      rows.add(new Object[] {settings().get(name)});
    }
    rows.stream().skip(portal.rowsSent).limit(most(limit)).forEach(sender::accept);
    portal.rowsSent += sender.rows();
    return portal.rowsSent < rows.size();
  }

  private void end(boolean hasMore, String tag) {
    if (hasMore) {
      replies.suspended();
    } else {
      replies.complete(tag);
    }
  }

  private static long most(long limit) {
    return limit == 0 ? Long.MAX_VALUE : limit;
  }

  private static long skip(RowStream stream, long rows) {
    long skipped = 0;
    while (skipped < rows && stream.next() != null) {
      skipped++;
    }
    return skipped;
  }

  /** A client may declare more parameters than the text uses. */
  private Query query(SqlText statement, List<Parameter> parameters) {
    int used = Math.min(parameters.size(), ParsedStatement.parameterCount(statement));
    return new Query(statement, parameters.subList(0, used), settings().caller());
  }

  private SessionSettings settings() {
    return session.transaction.settings();
  }
}

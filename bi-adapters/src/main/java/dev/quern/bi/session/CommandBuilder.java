package dev.quern.bi.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.session.Command.Outcome;
import dev.quern.bi.session.Command.Scope;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.TextInput;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser;
import dev.quern.sql.SqlParser.ArgumentContext;
import dev.quern.sql.SqlParser.BeginContext;
import dev.quern.sql.SqlParser.CloseContext;
import dev.quern.sql.SqlParser.CommandContext;
import dev.quern.sql.SqlParser.CopyContext;
import dev.quern.sql.SqlParser.DeallocateContext;
import dev.quern.sql.SqlParser.DeclareContext;
import dev.quern.sql.SqlParser.DiscardContext;
import dev.quern.sql.SqlParser.EndContext;
import dev.quern.sql.SqlParser.ExecuteContext;
import dev.quern.sql.SqlParser.FetchContext;
import dev.quern.sql.SqlParser.PrepareContext;
import dev.quern.sql.SqlParser.ReleaseContext;
import dev.quern.sql.SqlParser.ResetContext;
import dev.quern.sql.SqlParser.RollbackToContext;
import dev.quern.sql.SqlParser.SavepointContext;
import dev.quern.sql.SqlParser.ScopeContext;
import dev.quern.sql.SqlParser.SetConfigContext;
import dev.quern.sql.SqlParser.SetContext;
import dev.quern.sql.SqlParser.SetDefaultModesContext;
import dev.quern.sql.SqlParser.SetModesContext;
import dev.quern.sql.SqlParser.SetTimeZoneContext;
import dev.quern.sql.SqlParser.SetViewerContext;
import dev.quern.sql.SqlParser.SettingContext;
import dev.quern.sql.SqlParser.ShowContext;
import dev.quern.sql.SqlParser.TransactionModeContext;
import dev.quern.sql.SqlParser.UnlistenContext;
import dev.quern.sql.SqlParser.WordContext;
import dev.quern.sql.SqlParserBaseVisitor;
import dev.quern.sql.SqlText;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the syntax tree of a session command into a {@link Command}. */
final class CommandBuilder extends SqlParserBaseVisitor<Command> {
  private final SqlText statement;

  private CommandBuilder(SqlText statement) {
    this.statement = statement;
  }

  /** Whatever is not a session command is a query, which is not parsed here. */
  static Command build(SqlText statement) {
    if (!statement.isCommand()) {
      return statement.tokens().isEmpty() ? new Command.Empty() : new Command.Select(statement);
    }
    CommandContext command =
        statement.parse(SqlParser::sessionStatement, CommandBuilder::syntaxError).command();
    return new CommandBuilder(statement).visit(command);
  }

  @Override
  public Command visitSet(SetContext set) {
    String name;
    if (set.setting() != null) {
      name = name(set.setting());
    } else {
      name = set.NAMES() != null ? KnownSettings.ENCODING : "search_path";
    }
    for (WordContext word : set.word()) {
      // It would be taken for the text 'null'.
      if (word.getStart().getType() == SqlLexer.NULL) {
        throw syntaxError(word.getStart());
      }
    }
    String value = set.word().stream().map(Quoting::value).collect(joining(", "));
    return new Command.Set(name, set.DEFAULT() == null ? value : null, scope(set.scope()), "SET");
  }

  @Override
  public Command visitSetViewer(SetViewerContext set) {
    String name = set.ROLE() != null ? KnownSettings.ROLE : KnownSettings.SESSION_USER;
    return new Command.Set(
        name, set.word() == null ? null : Quoting.value(set.word()), scope(set.scope()), "SET");
  }

  @Override
  public Command visitSetTimeZone(SetTimeZoneContext set) {
    String zone = set.word() == null ? null : Quoting.value(set.word());
    if (set.hourToMinute() != null
        && !set.hourToMinute().getText().matches("(?i)hour(tominute)?")) {
      throw syntaxError(set.hourToMinute().getStart());
    }
    if (zone != null && set.INTERVAL() != null) {
      zone = TimeZones.ofInterval(zone);
    }
    return new Command.Set(KnownSettings.TIME_ZONE, zone, scope(set.scope()), "SET");
  }

  @Override
  public Command visitSetModes(SetModesContext set) {
    return new Command.SetModes(modes("", set.transactionMode()), Scope.TRANSACTION);
  }

  @Override
  public Command visitSetDefaultModes(SetDefaultModesContext set) {
    return new Command.SetModes(modes("default_", set.transactionMode()), Scope.SESSION);
  }

  @Override
  public Command visitSetConfig(SetConfigContext set) {
    return new Command.SetConfig(
        argument(set.argument(0)),
        argument(set.argument(1)),
        argument(set.argument(2)),
        set.label() == null ? "set_config" : Quoting.name(set.label()));
  }

  @Override
  public Command visitReset(ResetContext reset) {
    return reset.ALL() != null
        ? new Command.ResetAll()
        : new Command.Set(name(reset.setting()), null, Scope.SESSION, "RESET");
  }

  @Override
  public Command visitShow(ShowContext show) {
    return new Command.Show(show.ALL() != null ? null : name(show.setting()));
  }

  @Override
  public Command visitBegin(BeginContext begin) {
    String tag = begin.BEGIN() != null ? "BEGIN" : "START TRANSACTION";
    return new Command.Begin(tag, modes("", begin.transactionMode()));
  }

  @Override
  public Command visitEnd(EndContext end) {
    Outcome outcome = end.COMMIT() != null || end.END() != null ? Outcome.COMMIT : Outcome.ROLLBACK;
    return new Command.End(outcome, end.CHAIN() != null && end.NO() == null);
  }

  @Override
  public Command visitSavepoint(SavepointContext savepoint) {
    return new Command.SetSavepoint(Quoting.name(savepoint.label()));
  }

  @Override
  public Command visitRelease(ReleaseContext release) {
    return new Command.Release(Quoting.name(release.label()));
  }

  @Override
  public Command visitRollbackTo(RollbackToContext rollback) {
    return new Command.RollbackTo(Quoting.name(rollback.label()));
  }

  @Override
  public Command visitDiscard(DiscardContext discard) {
    String what = discard.TEMPORARY() != null ? "TEMP" : discard.what.getText();
    return discard.ALL() != null
        ? new Command.DiscardAll()
        : new Command.NoOp("DISCARD " + what.toUpperCase(Locale.ROOT));
  }

  @Override
  public Command visitUnlisten(UnlistenContext unlisten) {
    return new Command.NoOp("UNLISTEN");
  }

  @Override
  public Command visitPrepare(PrepareContext prepare) {
    List<PgType> types =
        prepare.type().stream().map(type -> SystemType.of(type).wireType()).toList();
    return new Command.Prepare(
        Quoting.name(prepare.label()), types, statement.part(prepare.queryText()));
  }

  @Override
  public Command visitExecute(ExecuteContext execute) {
    List<Parameter> arguments = new ArrayList<>();
    for (ArgumentContext argument : execute.argument()) {
      if (argument.PARAMETER() != null) {
        throw syntaxError(argument.getStart());
      } else if (argument.type() != null) {
        throw syntaxError(argument.DOUBLE_COLON().getSymbol());
      }
      arguments.add(new Parameter(PgType.UNKNOWN, argument(argument).constant()));
    }
    return new Command.Execute(Quoting.name(execute.label()), arguments);
  }

  @Override
  public Command visitDeallocate(DeallocateContext deallocate) {
    return new Command.Deallocate(
        deallocate.ALL() != null ? null : Quoting.name(deallocate.label()));
  }

  @Override
  public Command visitDeclare(DeclareContext declare) {
    return new Command.Declare(
        Quoting.name(declare.label()),
        statement.part(declare.queryText()),
        declare.WITH() != null,
        !declare.BINARY().isEmpty());
  }

  @Override
  public Command visitFetch(FetchContext fetch) {
    if (fetch.scroll() != null) {
      throw new PgException(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "cursor can only scan forward");
    }
    long rows = fetch.ALL() != null ? Long.MAX_VALUE : 1;
    if (fetch.NUMBER() != null) {
      rows = (Long) TextInput.of(fetch.NUMBER().getText(), PgType.INT8, ZoneOffset.UTC);
    }
    String cursor = Quoting.name(fetch.label());
    return fetch.MOVE() == null ? new Command.Fetch(cursor, rows) : new Command.Move(cursor, rows);
  }

  @Override
  public Command visitClose(CloseContext close) {
    return new Command.Close(close.ALL() != null ? null : Quoting.name(close.label()));
  }

  @Override
  public Command visitCopy(CopyContext copy) {
    if (copy.copyOptions() == null) {
      throw new PgException(
          SqlState.FEATURE_NOT_SUPPORTED, "the only form of COPY is COPY (SELECT ...) TO STDOUT");
    }
    return new Command.Copy(
        statement.part(copy.enclosedText()), CopyOptions.read(copy.copyOptions()));
  }

  private Command.Argument argument(ArgumentContext argument) {
    if (argument.type() != null) {
      // The value is text whatever its cast, but an unknown type is still an error.
      SystemType.of(argument.type());
    }
    if (argument.PARAMETER() == null) {
      return new Command.Argument(
          argument.word() == null ? null : Quoting.value(argument.word()), 0);
    } else if (argument.PARAMETER().getText().equals("?")) {
      throw syntaxError(argument.getStart());
    }
    return new Command.Argument(
        null, requireNonNull(statement.parameters().get(argument.getStart())));
  }

  private static Scope scope(@Nullable ScopeContext scope) {
    return scope != null && scope.LOCAL() != null ? Scope.TRANSACTION : Scope.SESSION;
  }

  private static String name(SettingContext setting) {
    if (setting.ZONE() != null) {
      return KnownSettings.TIME_ZONE;
    } else if (setting.ISOLATION() != null) {
      return "transaction_isolation";
    } else if (setting.AUTHORIZATION() != null) {
      return KnownSettings.SESSION_USER;
    }
    return setting.label().stream().map(Quoting::name).collect(joining("."));
  }

  /** Returns the settings that the modes of a transaction stand for. */
  private static Map<String, String> modes(String prefix, List<TransactionModeContext> written) {
    Map<String, String> modes = new HashMap<>();
    for (TransactionModeContext mode : written) {
      if (mode.ISOLATION() != null) {
        String level = mode.label().stream().map(Quoting::name).collect(joining(" "));
        modes.put(prefix + "transaction_isolation", level.isEmpty() ? "serializable" : level);
      } else if (mode.READ() != null) {
        modes.put(prefix + "transaction_read_only", mode.ONLY() != null ? "on" : "off");
      }
    }
    return modes;
  }

  private static PgException syntaxError(Token token) {
    String place =
        token.getType() == Token.EOF ? "end of input" : "or near \"" + token.getText() + "\"";
    return new PgException(SqlState.SYNTAX_ERROR, "syntax error at " + place);
  }
}

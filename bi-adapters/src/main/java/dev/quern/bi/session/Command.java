package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.TextInput;
import dev.quern.sql.SqlText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a statement asks for. A null name stands for ALL, and a null value for the default. */
sealed interface Command {
  record Empty() implements Command {}

  /** Any statement that is not a session command, for a {@code QuerySource} to answer or refuse. */
  record Select(SqlText query) implements Command {}

  record Set(String name, @Nullable String value, Scope scope, String tag) implements Command {}

  /** A call of {@code set_config}, which is SET written as a query. */
  record SetConfig(Argument name, Argument value, Argument isLocal, String label)
      implements Command {
    Set change(List<Parameter> parameters) {
      String setting = name.in(parameters);
      Optional<Boolean> local =
          Optional.ofNullable(isLocal.in(parameters)).flatMap(TextInput::readBoolean);
      if (setting == null || local.isEmpty()) {
        throw new PgException(
            SqlState.INVALID_PARAMETER_VALUE, "set_config takes a name, a value and a boolean");
      }
      return new Set(
          setting,
          value.in(parameters),
          local.get() ? Scope.TRANSACTION : Scope.SESSION,
          "SELECT 1");
    }
  }

  /** An argument, which is a constant if {@code parameter} is 0. */
  record Argument(@Nullable String constant, int parameter) {
    @Nullable String in(List<Parameter> parameters) {
      return parameter == 0
          ? constant
          : Objects.toString(parameters.get(parameter - 1).value(), null);
    }
  }

  record ResetAll() implements Command {}

  record Show(@Nullable String name) implements Command {}

  /** {@code modes} are the settings that the transaction is to have. */
  record Begin(String tag, Map<String, String> modes) implements Command {}

  record SetModes(Map<String, String> modes, Scope scope) implements Command {}

  record End(Outcome outcome, boolean chains) implements Command {}

  record SetSavepoint(String name) implements Command {}

  record Release(String name) implements Command {}

  record RollbackTo(String name) implements Command {}

  record DiscardAll() implements Command {}

  record Prepare(String name, List<PgType> types, SqlText query) implements Command {}

  record Execute(String name, List<Parameter> arguments) implements Command {}

  record Deallocate(@Nullable String name) implements Command {}

  record Declare(String name, SqlText query, boolean isHeld, boolean isBinary) implements Command {}

  record Copy(SqlText query, CopyFormat format) implements Command {}

  record Fetch(String cursor, long rows) implements Command {}

  record Move(String cursor, long rows) implements Command {}

  record Close(@Nullable String cursor) implements Command {}

  /** A command that resets something that Quern does not have. */
  record NoOp(String tag) implements Command {}

  enum Scope {
    SESSION,
    TRANSACTION
  }

  enum Outcome {
    COMMIT,
    ROLLBACK
  }
}

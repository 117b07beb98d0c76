package dev.quern.model.table;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A call of one of the warehouse's own functions, by a name in lower case. */
public record FunctionCall(String name, List<Argument> arguments) {
  /** An argument's type, and its text if it is a constant, which can decide the result's type. */
  public record Argument(DataType type, @Nullable String constant) {}

  @Override
  public String toString() {
    return arguments.stream()
        .map(argument -> argument.type().toString())
        .collect(Collectors.joining(", ", "engine." + name + "(", ")"));
  }
}

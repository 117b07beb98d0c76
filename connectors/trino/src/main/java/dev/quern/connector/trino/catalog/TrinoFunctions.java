package dev.quern.connector.trino.catalog;

import static java.util.stream.Collectors.toSet;

import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.NestedType;
import dev.quern.warehouse.jdbc.FunctionProbe;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks up Trino's own functions. */
public record TrinoFunctions(JdbcRunner statements) {
  /** Trino calls these functions deterministic, since they are constant within one query. */
  private static final Pattern SESSION_DEPENDENT =
      Pattern.compile("now|current_.*|localtime.*|version");

  public Optional<EngineFunction> find(FunctionCall call) {
    List<MetadataRow> overloads =
        show(call.name()).stream()
            .filter(row -> row.text(0).equalsIgnoreCase(call.name()))
            .toList();
    if (overloads.isEmpty()) {
      return Optional.empty();
    }
    if (!overloads.stream().allMatch(row -> row.text(3).equals("scalar"))) {
      throw FunctionProbe.notScalar(call);
    }
    boolean deterministic = overloads.stream().noneMatch(TrinoFunctions::varies);
    DataType type = FunctionProbe.resultType(call, TrinoFunctions::typeName, this::typeOf);
    return Optional.of(new EngineFunction(type, deterministic));
  }

  /** Returns the names of the functions that may give another result for the same arguments. */
  public Set<String> varying() {
    return show("%").stream()
        .filter(TrinoFunctions::varies)
        .map(row -> row.text(0))
        .collect(toSet());
  }

  private static boolean varies(MetadataRow function) {
    return !function.flag(4) || SESSION_DEPENDENT.matcher(function.text(0)).matches();
  }

  private List<MetadataRow> show(String pattern) {
    return statements.lookUp("SHOW FUNCTIONS LIKE " + Sql.text(pattern));
  }

  private DataType typeOf(String query) {
    String type = statements.lookUp("SELECT typeof((" + query + "))").get(0).text(0);
    return new TrinoColumn("result", type).column().type();
  }

  private static String typeName(DataType type) {
    NestedType nesting = type.nesting();
    if (nesting != null) {
      String form = nesting.form() == NestedType.Form.STRUCT ? "ROW" : nesting.form().name();
      return form + "(" + nesting.list(TrinoFunctions::typeName) + ")";
    }
    return switch (type.kind()) {
      case TEXT -> "varchar";
      case TEXT_ARRAY -> "array(varchar)";
      case TIMESTAMP -> "timestamp(6)";
      case TIMESTAMPTZ -> "timestamp(6) with time zone";
      default -> type.toString();
    };
  }
}

package dev.quern.connector.postgres.catalog;

import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.warehouse.jdbc.FunctionProbe;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks up the functions on PostgreSQL's search path. */
public record PostgresFunctions(JdbcRunner statements) {
  /**
   * Tests whether a row of pg_proc is deterministic. The built-ins named here depend only on
   * settings that Quern's sessions fix.
   */
  static final String IS_DETERMINISTIC =
      """
      provolatile = 'i' OR (oid < 16384 AND provolatile = 's' AND proname ~
        '^(concat(_ws)?|format|to_char|extract|date(_trunc|_part)?|timestamp(tz)?|(any)?textcat|textanycat|timestamptz_(pl|mi)_interval|(date|timestamp(tz)?)_(eq|ne|lt|le|gt|ge)_\\w+)$')
      """;

  private static final String OVERLOADS =
      """
      SELECT prokind = 'f' AND NOT proretset, %s, oidvectortypes(proargtypes)
      FROM pg_proc WHERE proname = %s AND pg_function_is_visible(oid)
      """;

  private static final String TYPE =
      """
      SELECT CASE typtype WHEN 'e' THEN 'enum' ELSE typname END, format_type(oid, NULL), scale(0::money::numeric)
      FROM pg_type WHERE oid = pg_typeof((%s))
      """;

  /** Unless one overload has exactly these types, any may be picked, so all must qualify. */
  public Optional<EngineFunction> find(FunctionCall call) {
    List<MetadataRow> overloads =
        statements.lookUp(OVERLOADS.formatted(IS_DETERMINISTIC, Sql.text(call.name())));
    if (overloads.isEmpty()) {
      return Optional.empty();
    }
    String signature =
        call.arguments().stream()
            .map(argument -> typeName(argument.type()))
            .collect(Collectors.joining(", "));
    List<MetadataRow> exact =
        overloads.stream().filter(row -> row.text(2).equals(signature)).toList();
    List<MetadataRow> candidates = exact.isEmpty() ? overloads : exact;
    if (!candidates.stream().allMatch(row -> row.flag(0))) {
      throw FunctionProbe.notScalar(call);
    }
    DataType type = FunctionProbe.resultType(call, PostgresFunctions::typeName, this::typeOf);
    return Optional.of(new EngineFunction(type, candidates.stream().allMatch(row -> row.flag(1))));
  }

  private DataType typeOf(String query) {
    MetadataRow type = statements.lookUp(TYPE.formatted(query)).get(0);
    var result =
        new PortableColumn.Native(
            "result", type.text(0), type.text(1), false, null, (int) type.number(2), List.of());
    return PortableColumn.of(result).column().type();
  }

  private static String typeName(DataType type) {
    return switch (type.kind()) {
      case DECIMAL -> "numeric";
      case DOUBLE -> "double precision";
      case TEXT -> "text";
      case TEXT_ARRAY -> "text[]";
      case TIMESTAMP -> "timestamp without time zone";
      case TIMESTAMPTZ -> "timestamp with time zone";
      default -> type.toString();
    };
  }
}

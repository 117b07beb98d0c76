package dev.quern.bi.catalog.translate;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.Query;
import dev.quern.bi.catalog.tables.Names;
import dev.quern.bi.catalog.tables.Relation;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.TextOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the parts of one translation share. */
final class Context {
  final Cursor cursor;
  final Caller caller;
  final Supplier<Names> names;
  final Queries queries = new Queries(this);
  final Tables tables = new Tables(this);
  final Operators operators = new Operators(this);
  final Operands operands = new Operands(this);
  final Calls calls = new Calls(this);
  final Casts casts = new Casts(this);

  /** By name alone, which is enough since the catalog's columns carry their table's prefix. */
  final Map<String, SystemType> columnTypes = new HashMap<>();

  final Set<String> commonTables = new HashSet<>();
  final Set<Relation> relations = new LinkedHashSet<>();
  final List<PgType> parameterTypes = new ArrayList<>();

  private final List<Parameter> parameters;

  int tableMentions;
  int subqueryDepth;

  Context(Query query, Supplier<Names> names) {
    this.cursor = new Cursor(query.statement());
    this.caller = query.caller();
    this.names = names;
    this.parameters = query.parameters();
    parameters.forEach(each -> parameterTypes.add(each.type()));
  }

  Term expression() {
    return operators.expression();
  }

  /** Notes that a relation must be loaded, and gives its name in DuckDB. */
  String read(Relation relation) {
    relations.add(relation);
    return relation.storedName();
  }

  /** Its value as a literal. Text stays untyped, since drivers declare it for oids too. */
  Term parameter(int number) {
    Parameter parameter = parameters.get(number - 1);
    Object value = parameter.value();
    Term term =
        value == null
            ? Term.NULL
            : value instanceof List<?> list
                ? Term.list(list)
                : Term.text(TextOutput.of(value, caller.zone()));
    if (parameter.type() != PgType.UNKNOWN
        && !SystemType.of(parameter.type()).category().equals("S")) {
      term = casts.cast(term, SystemType.of(parameter.type()));
    }
    return new Term(term.sql(), Term.UNNAMED, term.type(), term.constant(), number);
  }

  /** Gives a parameter that has no type yet the one that its place calls for. */
  void infer(Term term, @Nullable SystemType type) {
    if (type != null
        && term.parameter() > 0
        && parameterTypes.get(term.parameter() - 1) == PgType.UNKNOWN) {
      parameterTypes.set(term.parameter() - 1, type.wireType());
    }
  }
}

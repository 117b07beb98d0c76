package dev.quern.connector.pgcatalog.translate;

import static java.util.Objects.requireNonNull;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.Query;
import dev.quern.bi.catalog.tables.ObjectNames;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.TextOutput;
import dev.quern.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** What the parts of one translation share. */
final class TranslationContext {
  private static final int DEEPEST = 100;

  final Caller caller;
  final Supplier<ObjectNames> names;
  final QueryTranslator queries = new QueryTranslator(this);
  final TableTranslator tables = new TableTranslator(this);
  final OperatorTranslator operators = new OperatorTranslator(this);
  final ExpressionTranslator expressions = new ExpressionTranslator(this);
  final CallTranslator calls = new CallTranslator(this);
  final CastTranslator casts = new CastTranslator(this);

  /**
   * Column types are kept by name alone, which is enough since the catalog's columns carry their
   * table's prefix.
   */
  final Map<String, SystemType> columnTypes = new HashMap<>();

  final Set<String> commonTables = new HashSet<>();
  final Set<SystemTable> relations = new LinkedHashSet<>();
  final List<PgType> parameterTypes = new ArrayList<>();

  private final SqlText statement;
  private final List<Parameter> parameters;
  private final Map<Token, Integer> parameterNumbers;

  int tableMentions;
  int subqueryDepth;
  private int depth;

  TranslationContext(Query query, Supplier<ObjectNames> names) {
    this.statement = query.statement();
    this.parameterNumbers = statement.parameters();
    this.caller = query.caller();
    this.names = names;
    this.parameters = query.parameters();
    parameters.forEach(each -> parameterTypes.add(each.type()));
  }

  Fragment translate(ParserRuleContext expression) {
    if (++depth > DEEPEST) {
      throw CatalogErrors.tooDeep();
    }
    Fragment result = expressions.visit(expression);
    depth--;
    return result;
  }

  List<Fragment> translate(List<? extends ParserRuleContext> expressions) {
    return expressions.stream().map(this::translate).toList();
  }

  String sql(ParserRuleContext expression) {
    return translate(expression).sql();
  }

  PgException unsupported(String what, ParserRuleContext at) {
    return CatalogErrors.unsupported(what, at.getStart(), statement);
  }

  /** Notes that a table must be loaded, and returns its name in DuckDB. */
  String read(SystemTable relation) {
    relations.add(relation);
    return StorageNames.of(relation);
  }

  /**
   * Returns a parameter's value as a literal. Text stays untyped, since drivers declare it for oids
   * too.
   */
  Fragment parameter(Token written) {
    int number = requireNonNull(parameterNumbers.get(written));
    if (number < 1 || number > parameters.size()) {
      throw new PgException(
          SqlState.UNDEFINED_PARAMETER, "there is no parameter " + written.getText());
    }
    Parameter parameter = parameters.get(number - 1);
    Object value = parameter.value();
    Fragment term =
        value == null
            ? Fragment.NULL
            : value instanceof List<?> list
                ? Fragment.list(list)
                : Fragment.text(TextOutput.of(value, caller.zone()));
    SystemType type = SystemType.of(parameter.type());
    if (parameter.type() != PgType.UNKNOWN && !type.isText()) {
      term = casts.cast(term, type);
    }
    return new Fragment(term.sql(), Fragment.UNNAMED, term.type(), term.constant(), number);
  }

  /** Gives a parameter that has no type yet the one that its place calls for. */
  void infer(Fragment term, @Nullable SystemType type) {
    if (type != null
        && term.parameter() > 0
        && parameterTypes.get(term.parameter() - 1) == PgType.UNKNOWN) {
      parameterTypes.set(term.parameter() - 1, type.wireType());
    }
  }
}

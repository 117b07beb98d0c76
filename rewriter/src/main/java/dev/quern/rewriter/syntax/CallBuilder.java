package dev.quern.rewriter.syntax;

import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.algebra.WindowFrame;
import dev.quern.rewriter.algebra.WindowFrame.Bound;
import dev.quern.rewriter.algebra.WindowFrame.Side;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.PeriodFunctions;
import dev.quern.rewriter.function.WindowFunctions;
import dev.quern.sql.DialectFeature;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlParser.BoundContext;
import dev.quern.sql.SqlParser.CallContext;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.FrameContext;
import dev.quern.sql.SqlParser.ListContext;
import dev.quern.sql.SqlParser.NamedCallContext;
import dev.quern.sql.SqlParser.OrderByContext;
import dev.quern.sql.SqlParser.QualifiedNameContext;
import dev.quern.sql.SqlParser.SortItemContext;
import dev.quern.sql.SqlParser.WindowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Builds function calls, with their DISTINCT, FILTER and OVER clauses. */
final class CallBuilder {
  private static final Set<String> TAKE_UNIT_WORD =
      Set.of("date_add", "dateadd", "timestampadd", "date_diff", "datediff", "timestampdiff");

  private final NodeFactory nodes;
  private final ExpressionBuilder expressions;
  private final Map<String, WindowContext> windows;

  CallBuilder(
      NodeFactory nodes, ExpressionBuilder expressions, Map<String, WindowContext> windows) {
    this.nodes = nodes;
    this.expressions = expressions;
    this.windows = windows;
  }

  /** NULL is the largest value in a query, and the smallest in Spark. */
  static SortKey.Direction direction(SortItemContext item, NodeFactory nodes) {
    boolean descending = item.DESC() != null;
    boolean byDefault = !nodes.has(DialectFeature.NULLS_SORT_LAST) && descending == nodes.isQuery();
    boolean nullsFirst = item.NULLS() == null ? byDefault : item.FIRST() != null;
    return new SortKey.Direction(descending, nullsFirst);
  }

  static List<SortItemContext> sortItems(@Nullable OrderByContext orderBy) {
    return orderBy == null ? List.of() : orderBy.sortItem();
  }

  private static List<ExpressionContext> items(@Nullable ListContext list) {
    return list == null ? List.of() : list.expression();
  }

  SqlNode build(CallContext call) {
    String name =
        call.qualifiedName() == null
            ? Quoting.name(call.getStart().getText())
            : functionName(call.qualifiedName());
    List<SqlNode> operands = new ArrayList<>(expressions.all(items(call.list())));
    if (TAKE_UNIT_WORD.contains(name)
        && operands.size() == 3
        && operands.get(0) instanceof SqlIdentifier unit) {
      operands.set(0, nodes.constant(Literal.untyped(String.join(".", unit.names)), call));
    }
    if (AggregateFunctions.isOrdered(name) || call.sortItem() != null) {
      operands.addAll(withinGroup(name, call));
    }
    if (call.orderBy() != null || name.equals("string_agg")) {
      operands.addAll(sortKeys(name, call));
    }
    if (name.equals("row") && nodes.isQuery()) {
      return nodes.call(PredicateBuilder.ROW, call, operands);
    }
    if (name.equals("grouping")) {
      return nodes.value(SqlStdOperatorTable.GROUPING, call, operands);
    }
    boolean plain = call.OVER() == null && call.DISTINCT() == null && call.filter == null;
    if (plain && !AggregateFunctions.isAggregate(name) && WindowFunctions.named(name).isEmpty()) {
      return nodes.call(name, call, operands);
    }
    if (call.filter != null) {
      operands.add(expressions.visit(call.filter));
    }
    var function = new Form.Aggregation(name, call.DISTINCT() != null, call.filter != null);
    return call.OVER() == null
        ? nodes.form(function, call, operands)
        : over(function, call, operands);
  }

  /** Builds a call such as {@code make_interval(days => 3)}. */
  SqlNode withNames(NamedCallContext call) {
    List<String> parameters = PeriodFunctions.INTERVAL_PARAMETERS;
    List<String> given = call.name().stream().map(Quoting::name).toList();
    if (!functionName(call.qualifiedName()).equals("make_interval")
        || !parameters.containsAll(given)
        || Set.copyOf(given).size() < given.size()) {
      throw SqlErrors.invalidQuery(
          call,
          "Only make_interval takes named arguments, each once: " + String.join(", ", parameters));
    }
    List<SqlNode> operands = new ArrayList<>();
    for (String parameter : parameters) {
      int place = given.indexOf(parameter);
      operands.add(
          place < 0
              ? nodes.constant(Literal.of(0), call)
              : expressions.visit(call.expression(place)));
    }
    return nodes.call("make_interval", call, operands);
  }

  /** Returns three operands for each key: its value, whether it descends and whether NULLs lead. */
  private List<SqlNode> sortKeys(String name, CallContext call) {
    if (!name.equals("string_agg")) {
      throw SqlErrors.unsupported("ORDER BY within " + name, call);
    }
    if (items(call.list()).size() != 2) {
      throw SqlErrors.invalidQuery(call, "Write string_agg(text, separator ORDER BY key)");
    }
    List<SqlNode> keys = new ArrayList<>();
    for (SortItemContext key : sortItems(call.orderBy())) {
      SortKey.Direction direction = direction(key, nodes);
      keys.add(expressions.visit(key.expression()));
      keys.add(nodes.constant(Literal.of(direction.descending()), key));
      keys.add(nodes.constant(Literal.of(direction.nullsFirst()), key));
    }
    return keys;
  }

  /** Returns two operands: the sort key, and whether it descends. */
  private List<SqlNode> withinGroup(String name, CallContext call) {
    SortItemContext key = call.sortItem();
    if (!AggregateFunctions.isOrdered(name)) {
      throw SqlErrors.unsupported("WITHIN GROUP after " + name, call);
    }
    boolean isMode = name.equals("mode");
    if (key == null || items(call.list()).size() != (isMode ? 0 : 1)) {
      throw SqlErrors.invalidQuery(
          call,
          "Write " + name + (isMode ? "()" : "(fraction)") + " WITHIN GROUP (ORDER BY value)");
    }
    return List.of(
        expressions.visit(key.expression()), nodes.constant(Literal.of(key.DESC() != null), key));
  }

  /** Returns a function's name in lower case, without the schema of the built-in ones. */
  static String functionName(QualifiedNameContext name) {
    List<String> parts = Quoting.parts(name);
    boolean isBuiltIn = parts.size() > 1 && parts.get(0).equalsIgnoreCase("pg_catalog");
    return String.join(".", parts.subList(isBuiltIn ? 1 : 0, parts.size()))
        .toLowerCase(Locale.ROOT);
  }

  private SqlNode over(Form.Aggregation function, CallContext call, List<SqlNode> operands) {
    WindowContext window =
        call.window() == null ? windows.get(Quoting.name(call.name())) : call.window();
    if (window == null) {
      throw SqlErrors.invalidQuery(call.name(), "No window is named " + call.name().getText());
    }
    List<ExpressionContext> partition = items(window.list());
    List<SortItemContext> order = sortItems(window.orderBy());
    operands.addAll(expressions.all(partition));
    order.forEach(item -> operands.add(expressions.visit(item.expression())));
    List<SortKey.Direction> directions = order.stream().map(key -> direction(key, nodes)).toList();
    WindowFrame frame = window.frame() == null ? null : frame(window.frame());
    return nodes.form(new Form.Over(function, partition.size(), directions, frame), call, operands);
  }

  private static WindowFrame frame(FrameContext frame) {
    Bound start = bound(frame.bound(0));
    Bound end = frame.BETWEEN() == null ? new Bound(Side.CURRENT_ROW, 0) : bound(frame.bound(1));
    if (start.side().compareTo(end.side()) > 0
        || start.side() == Side.UNBOUNDED_FOLLOWING
        || end.side() == Side.UNBOUNDED_PRECEDING) {
      throw SqlErrors.invalidQuery(frame, "The window frame ends before it starts");
    }
    return new WindowFrame(
        WindowFrame.Unit.valueOf(frame.unit.getText().toUpperCase(Locale.ROOT)), start, end);
  }

  private static Bound bound(BoundContext bound) {
    if (bound.CURRENT() != null) {
      return new Bound(Side.CURRENT_ROW, 0);
    }
    boolean before = bound.PRECEDING() != null;
    if (bound.UNBOUNDED() != null) {
      return new Bound(before ? Side.UNBOUNDED_PRECEDING : Side.UNBOUNDED_FOLLOWING, 0);
    }
    String distance = bound.NUMBER().getText();
    if (!distance.matches("\\d{1,18}")) {
      throw SqlErrors.unsupported("A frame bound that is not a whole number", bound);
    }
    return new Bound(before ? Side.PRECEDING : Side.FOLLOWING, Long.parseLong(distance));
  }
}

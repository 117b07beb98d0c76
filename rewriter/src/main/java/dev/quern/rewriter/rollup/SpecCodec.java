package dev.quern.rewriter.rollup;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.quern.model.table.DataType;
import dev.quern.model.table.NestedType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.FunctionTable;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * Encodes specs as JSON, for the state store. Each expression is an array: its kind, its type, and
 * what the kind needs. Later releases must read what this one writes.
 */
public final class SpecCodec {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SpecCodec() {}

  public static String encode(RollupSpec spec) {
    ObjectNode json = JSON.createObjectNode();
    json.set("grain", list(spec.grain()));
    json.set("components", list(spec.components()));
    return json.toString();
  }

  /** Returns empty if the spec uses something that this release does not have. */
  public static Optional<RollupSpec> decode(String text) {
    try {
      JsonNode json = JSON.readTree(text);
      return Optional.of(
          RollupSpec.of(
              exprs(json.required("grain")),
              exprs(json.required("components")).stream().map(Aggregate.class::cast).toList()));
    } catch (JsonProcessingException | IllegalArgumentException | DateTimeException e) {
      return Optional.empty();
    }
  }

  static String encode(Expr expr) {
    return json(expr).toString();
  }

  private static ArrayNode list(List<? extends Expr> exprs) {
    return JSON.createArrayNode().addAll(exprs.stream().map(SpecCodec::json).toList());
  }

  private static ArrayNode json(Expr expr) {
    if (expr instanceof Literal literal) {
      return tagged("literal", expr).add(Objects.toString(literal.value(), null));
    } else if (expr instanceof SourceColumn column) {
      return tagged("column", expr)
          .add(column.name())
          .add(JSON.<JsonNode>valueToTree(column.path()));
    } else if (expr instanceof Aggregate aggregate) {
      return tagged(aggregate.distinct() ? "distinct" : "aggregate", expr)
          .add(aggregate.function().name())
          .add(list(aggregate.args()))
          .add(list(aggregate.conditions()));
    } else if (expr instanceof Call call) {
      return call(call).add(list(call.children()));
    }
    throw new IllegalArgumentException("Cannot be stored: " + expr);
  }

  private static ArrayNode call(Call call) {
    if (call.operator() instanceof Operator.Truncate truncate) {
      return tagged("truncate", call).add(truncate.unit().name());
    } else if (call.operator() instanceof Operator.Extract extract) {
      return tagged("extract", call).add(extract.part().name());
    } else if (call.operator() instanceof Operator.Nested nested) {
      return tagged("nested", call).add(nested.name());
    } else if (call.operator() instanceof Operator.Native own) {
      return tagged("engine", call).add(own.name());
    } else if (call.operator() instanceof Operator.Portable portable) {
      return tagged("function", call).add(portable.signature());
    }
    return tagged("builtin", call).add(((Builtin) call.operator()).name());
  }

  private static ArrayNode tagged(String kind, Expr expr) {
    return JSON.createArrayNode().add(kind).add(expr.type().toString());
  }

  private static List<Expr> exprs(JsonNode list) {
    return list.valueStream().map(SpecCodec::expr).toList();
  }

  private static Expr expr(JsonNode json) {
    String kind = json.required(0).asText();
    DataType type = NestedType.parse(json.required(1).asText(), SpecCodec::type);
    String name = json.required(2).asText();
    return switch (kind) {
      case "literal" -> new Literal(json.required(2).isNull() ? null : value(name, type), type);
      case "column" ->
          new SourceColumn(
              json.required(3).valueStream().map(JsonNode::asText).toList(), name, type);
      case "aggregate", "distinct" ->
          new Aggregate(
              AggregateFunction.valueOf(name),
              kind.equals("distinct"),
              exprs(json.required(3)),
              exprs(json.required(4)),
              type);
      default -> new Call(operator(kind, name), exprs(json.required(3)), type);
    };
  }

  private static Operator operator(String kind, String name) {
    return switch (kind) {
      case "truncate" -> new Operator.Truncate(DateUnit.valueOf(name));
      case "extract" -> new Operator.Extract(DatePart.valueOf(name));
      case "function" ->
          FunctionTable.withSignature(name).orElseThrow(() -> new IllegalArgumentException(name));
      case "nested" -> Operator.Nested.valueOf(name);
      case "engine" -> new Operator.Native(name, false);
      case "builtin" -> Builtin.valueOf(name);
      default -> throw new IllegalArgumentException(kind);
    };
  }

  private static DataType type(String name) {
    for (DataType special :
        List.of(DataType.CITEXT, DataType.CITEXT_ARRAY, DataType.COLLATED_TEXT, DataType.NUMERIC)) {
      if (special.toString().equals(name)) {
        return special;
      }
    }
    String[] parts = name.split("[(,)]", -1);
    return parts.length > 1
        ? DataType.decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]))
        : DataType.of(DataType.Kind.valueOf(name.toUpperCase(Locale.ROOT)));
  }

  private static Object value(String text, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.valueOf(text);
      case INTEGER, BIGINT -> Long.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case DOUBLE -> Double.valueOf(text);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> LocalDateTime.parse(text);
      case TIMESTAMPTZ -> Instant.parse(text);
      default -> text;
    };
  }
}

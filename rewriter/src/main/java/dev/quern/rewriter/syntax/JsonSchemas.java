package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.function.JsonType;
import dev.quern.sql.Language;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLimits;
import dev.quern.sql.SqlParser;
import dev.quern.sql.SqlParser.JsonSchemaContext;
import dev.quern.sql.SqlParser.LabelContext;
import dev.quern.sql.SqlParser.SchemaFieldContext;
import dev.quern.sql.SqlParser.SchemaFieldsContext;
import dev.quern.sql.SqlParser.SchemaTypeContext;
import dev.quern.sql.SqlParser.TypeContext;
import dev.quern.sql.SqlText;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Reads the types that {@code from_json} and {@code variant_get} take as text. */
final class JsonSchemas {
  private static final Set<String> UNREAD = Set.of("binary", "variant", "timestamp_ntz");
  private static final Pattern CLOSING = Pattern.compile("`[^`]*`|>");

  private JsonSchemas() {}

  static JsonType read(Token written, NodeFactory nodes) {
    String schema = nodes.string(written);
    try {
      // The lexer would take >> for an operator.
      SqlText text = SqlText.of(CLOSING.matcher(schema).replaceAll("$0 "), Language.DEFINITION);
      SqlLimits.DEFAULT.check(text);
      JsonSchemaContext root = text.parse(SqlParser::jsonSchema);
      return root.schemaType() == null
          ? struct(root.schemaFields(), nodes)
          : type(root.schemaType(), nodes);
    } catch (QuernException e) {
      throw SqlErrors.at(
          written,
          ErrorCode.INVALID_VALUE,
          "Cannot read the type '" + schema + "': " + e.getMessage());
    }
  }

  static JsonType.Scalar scalar(TypeContext type, NodeFactory nodes) {
    if (type.array != null || UNREAD.contains(Quoting.lastPart(type.qualifiedName()))) {
      return new JsonType.Scalar(DataType.OTHER, 0);
    }
    Form.Cast cast = TypeNames.form(type, nodes);
    return new JsonType.Scalar(requireNonNull(cast.type()), cast.bits());
  }

  private static JsonType type(SchemaTypeContext type, NodeFactory nodes) {
    if (type.ARRAY() != null) {
      return new JsonType.Collection(false, type(type.schemaType(), nodes));
    }
    if (type.name() == null) {
      return scalar(type.type(), nodes);
    }
    String name = Quoting.name(type.name());
    if (name.equals("struct") && type.schemaFields() != null) {
      return struct(type.schemaFields(), nodes);
    }
    if (name.equals("map")
        && type.type() != null
        && scalar(type.type(), nodes).type().is(DataType.Kind.TEXT)) {
      return new JsonType.Collection(true, type(type.schemaType(), nodes));
    }
    throw SqlErrors.invalidQuery(
        type, "Write STRUCT<name: type>, ARRAY<type> or MAP<STRING, type>");
  }

  private static JsonType struct(SchemaFieldsContext struct, NodeFactory nodes) {
    Map<String, JsonType> fields = new TreeMap<>();
    for (SchemaFieldContext field : struct.schemaField()) {
      if (fields.put(key(field.label()), type(field.schemaType(), nodes)) != null) {
        throw SqlErrors.invalidQuery(field, "Two fields are named " + key(field.label()));
      }
    }
    return new JsonType.Struct(fields);
  }

  /** Returns a name in the letter case that it was written in. */
  static String key(LabelContext label) {
    return label.getText().startsWith("`") ? Quoting.name(label) : label.getText();
  }
}

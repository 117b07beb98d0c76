package dev.quern.connector.pgcatalog.translate;

import static java.util.Objects.requireNonNullElse;

import dev.quern.bi.catalog.tables.ObjectNames;
import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.TextInput;
import dev.quern.sql.SqlParser.TypeContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.tree.TerminalNode;

/**
 * Translates casts. A {@code regclass} or the like is held as an oid, and becomes a name as text.
 */
record CastTranslator(TranslationContext context) {
  /** Translates a cast that the query spells out, and names its column as PostgreSQL does. */
  Fragment written(Fragment value, TypeContext written) {
    SystemType type = SystemType.of(written);
    List<Integer> modifiers = modifiers(written);
    Fragment cast;
    if (type.name().equals("numeric") && !modifiers.isEmpty()) {
      int scale = modifiers.size() > 1 ? modifiers.get(1) : 0;
      String sql = "CAST(%s AS DECIMAL(%d, %d))".formatted(value.sql(), modifiers.get(0), scale);
      cast = Fragment.of(sql, type);
    } else if (type.isText() && !modifiers.isEmpty()) {
      cast = Fragment.of("left(%s, %d)".formatted(cast(value, type).sql(), modifiers.get(0)), type);
    } else {
      cast = cast(value, type);
    }
    boolean isNamed =
        !value.name().equals(Fragment.UNNAMED)
            && !value.name().equals("case")
            && SystemType.find(value.name())
                .filter(own -> own.equals(value.type()) && value.sql().startsWith("CAST("))
                .isEmpty();
    return cast.named(
        isNamed
            ? value.name()
            : requireNonNullElse(written.array == null ? null : type.element(), type).name());
  }

  Fragment cast(Fragment value, SystemType type) {
    context.infer(value, type);
    if (type.isReference()) {
      return reference(value, type, true);
    }
    Fragment source = value;
    if (type.isArray() && value.constant() instanceof String text) {
      List<?> elements = (List<?>) TextInput.of(text, PgType.TEXT_ARRAY, context.caller.zone());
      SystemType element = type.element();
      source =
          element != null && element.isReference()
              ? references(elements, element)
              : Fragment.list(elements);
    } else if (type.isText()) {
      source = printed(value);
    }
    String sql = "CAST(" + source.sql() + " AS " + StorageNames.of(type) + ")";
    boolean keepsValue = type.isText() && source.constant() instanceof String;
    return new Fragment(sql, Fragment.UNNAMED, type, keepsValue ? source.constant() : null, 0);
  }

  /** Turns a {@code regclass} or the like into its name, and leaves anything else as it is. */
  Fragment printed(Fragment value) {
    SystemType type = value.type();
    if (type == null || !type.isReference()) {
      return value;
    }
    return Fragment.of(
        "coalesce(%s, CASE WHEN %s = 0 THEN '-' ELSE CAST(%2$s AS VARCHAR) END)"
            .formatted(lookUp("#name", type, "#oid", value.sql()), value.sql()),
        SystemType.of(PgType.TEXT));
  }

  /** An unknown name is an error if it is a constant and {@code mustExist}, and otherwise null. */
  Fragment reference(Fragment value, SystemType type, boolean mustExist) {
    SystemType from = value.type();
    String oid = value.sql();
    if (value.constant() instanceof String name) {
      Optional<Long> found = context.names.get().oid(type, name);
      if (found.isEmpty() && mustExist) {
        boolean isTable = type.name().equals("regclass");
        throw new PgException(
            isTable ? SqlState.UNDEFINED_TABLE : SqlState.UNDEFINED_OBJECT,
            "%s \"%s\" does not exist"
                .formatted(isTable ? "relation" : type.name().substring(3), name));
      }
      oid = found.map(Object::toString).orElse("NULL");
    } else if (from == null || !from.category().equals("N")) {
      String key =
          "regexp_replace(lower(CAST(%s AS VARCHAR)), %s, '', 'g')"
              .formatted(oid, PgQuoting.text(ObjectNames.IGNORED_PARTS));
      oid =
          "coalesce(TRY_CAST(%s AS UINTEGER), %s)"
              .formatted(oid, lookUp("#oid", type, "#key", key));
    }
    return Fragment.of("CAST(" + oid + " AS UINTEGER)", type);
  }

  private Fragment references(List<?> names, SystemType kind) {
    List<Fragment> oids = new ArrayList<>();
    for (Object name : names) {
      oids.add(
          name == null ? Fragment.NULL : reference(Fragment.text(name.toString()), kind, true));
    }
    return Fragment.of("[" + Fragment.joined(oids) + "]");
  }

  private String lookUp(String wanted, SystemType kind, String known, String value) {
    return "(SELECT any_value(\"%s\") FROM %s WHERE \"#kind\" = '%s' AND \"%s\" = %s)"
        .formatted(
            wanted, context.read(SystemTable.named("internal.names")), kind.name(), known, value);
  }

  private List<Integer> modifiers(TypeContext type) {
    List<String> digits = type.NUMBER().stream().map(TerminalNode::getText).toList();
    if (!digits.stream().allMatch(each -> each.matches("\\d{1,9}"))) {
      throw context.unsupported("A size that is not a whole number", type);
    }
    return digits.stream().map(Integer::valueOf).toList();
  }
}

package dev.quern.connector.pgcatalog.translate;

import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A translated expression.
 *
 * @param name what PostgreSQL would call its column
 * @param type PostgreSQL's type, where it is evident. DuckDB decides the rest
 * @param constant its value if it is a text or a list of texts, which a cast can read at once
 * @param parameter its number if it is a parameter, or else 0
 */
record Fragment(
    String sql, String name, @Nullable SystemType type, @Nullable Object constant, int parameter) {
  static final String UNNAMED = "?column?";
  static final Fragment NULL = of("NULL", SystemType.of(PgType.UNKNOWN));

  private static final int LONGEST = 2_000_000;

  Fragment {
    // A function may repeat its argument, so nested calls grow exponentially.
    if (sql.length() > LONGEST) {
      throw new PgException(SqlState.PROGRAM_LIMIT_EXCEEDED, "the catalog query is too complex");
    }
  }

  static Fragment of(String sql, @Nullable SystemType type) {
    return new Fragment(sql, UNNAMED, type, null, 0);
  }

  static Fragment of(String sql) {
    return of(sql, null);
  }

  static Fragment text(String text) {
    return new Fragment(PgQuoting.text(text), UNNAMED, SystemType.of(PgType.UNKNOWN), text, 0);
  }

  /** Returns a constant list of texts. */
  static Fragment list(List<?> values) {
    String sql =
        values.stream()
            .map(each -> each == null ? "NULL" : PgQuoting.text(each.toString()))
            .collect(Collectors.joining(", ", "[", "]"));
    return new Fragment(sql, UNNAMED, SystemType.of(PgType.TEXT_ARRAY), values, 0);
  }

  static String joined(List<Fragment> terms) {
    return terms.stream().map(Fragment::sql).collect(Collectors.joining(", "));
  }

  /** Returns the type of the first fragment that is not an untyped literal. */
  static @Nullable SystemType commonType(List<Fragment> terms) {
    return terms.stream().filter(term -> !term.isUntyped()).findFirst().orElse(NULL).type;
  }

  /** Returns the type of an array of the element type, or of text if that has no array. */
  static SystemType arrayOf(@Nullable SystemType element) {
    return element == null || element.arrayOid() == 0
        ? SystemType.of(PgType.TEXT_ARRAY)
        : element.array();
  }

  Fragment named(String other) {
    return new Fragment(sql, other, type, constant, parameter);
  }

  Fragment typed(@Nullable SystemType other) {
    return new Fragment(sql, name, other, constant, parameter);
  }

  Fragment parenthesized() {
    return new Fragment("(" + sql + ")", name, type, constant, parameter);
  }

  /** Returns whether it is a quoted literal or a null, which takes the type of what it meets. */
  boolean isUntyped() {
    return type != null && type.name().equals("unknown");
  }

  boolean isArray() {
    return type != null && type.isArray();
  }

  boolean isReference() {
    return type != null && type.isReference();
  }

  @Nullable SystemType elementType() {
    return type == null ? null : type.element();
  }
}

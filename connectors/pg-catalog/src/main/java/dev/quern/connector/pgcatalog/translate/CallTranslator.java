package dev.quern.connector.pgcatalog.translate;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.catalog.tables.CatalogSnapshot;
import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.session.KnownSettings;
import dev.quern.bi.type.PgType;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlParser.CallContext;
import dev.quern.sql.SqlParser.QualifiedNameContext;
import dev.quern.sql.SqlParser.WindowContext;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Translates calls of functions. */
record CallTranslator(TranslationContext context) {
  /** The value of a function that gives rows is a list of them. */
  record Call(Fragment value, CatalogFunctions.Shape shape) {}

  private static final Pattern PLACE = Pattern.compile("\\$([\\d*$])|@(\\w+\\.\\w+)|\\{(\\w+)}");
  private static final Pattern FORMAT = Pattern.compile("%[sIL%]|[^%]+|%");
  private static final Set<String> KEEP_TYPE =
      Set.of("coalesce", "nullif", "min", "max", "greatest", "least");
  private static final int LONGEST_VALUE = 200_000;
  private static final long STARTED = ManagementFactory.getRuntimeMXBean().getStartTime();

  Fragment written(CallContext written) {
    QualifiedNameContext path = written.qualifiedName();
    String name =
        path == null ? Quoting.name(written.getStart().getText()) : Quoting.lastPart(path);
    List<Fragment> arguments =
        written.list() == null ? List.of() : context.translate(written.list().expression());
    String distinct = written.DISTINCT() == null ? "" : "DISTINCT ";
    String order = context.queries.orderBy(written.orderBy());
    String clauses = clauses(written);
    Call call;
    if ((distinct + order + clauses).isEmpty()) {
      call = plain(name, arguments);
    } else if (CatalogFunctions.find(name, arguments.size()).template() == null) {
      String list = distinct + Fragment.joined(arguments) + order;
      call = builtIn(name, arguments, "(" + list + ")" + clauses);
    } else {
      throw new PgException(
          SqlState.FEATURE_NOT_SUPPORTED, name + " takes only plain arguments in a catalog query");
    }
    Fragment value = call.value();
    boolean givesRows = call.shape() != CatalogFunctions.Shape.VALUE;
    return (givesRows ? Fragment.of("unnest(" + value.sql() + ")", value.type()) : value)
        .named(name);
  }

  /** Translates a call that has only its arguments. */
  Call plain(String name, List<Fragment> arguments) {
    Optional<Fragment> special = special(name, arguments);
    if (special.isPresent()) {
      return new Call(special.get(), CatalogFunctions.Shape.VALUE);
    }
    CatalogFunctions.Definition function = CatalogFunctions.find(name, arguments.size());
    return function.template() == null
        ? builtIn(name, arguments, "(" + Fragment.joined(arguments) + ")")
        : new Call(apply(name, arguments), function.shape());
  }

  /** Calls DuckDB's function of the same name. */
  private static Call builtIn(String name, List<Fragment> arguments, String afterName) {
    SystemType type = KEEP_TYPE.contains(name) ? Fragment.commonType(arguments) : null;
    return new Call(Fragment.of(name + afterName, type), CatalogFunctions.Shape.VALUE);
  }

  private String clauses(CallContext call) {
    var sql = new StringBuilder();
    if (call.WITHIN() != null) {
      sql.append(" WITHIN GROUP (ORDER BY ")
          .append(context.queries.sortKey(call.sortItem()))
          .append(')');
    }
    if (call.filter != null) {
      sql.append(" FILTER (WHERE ").append(context.sql(call.filter)).append(')');
    }
    if (call.name() != null) {
      throw context.unsupported("A named window", call.name());
    }
    return call.window() == null ? sql.toString() : sql + " OVER (" + window(call.window()) + ")";
  }

  private String window(WindowContext window) {
    var sql = new StringBuilder();
    if (window.list() != null) {
      sql.append("PARTITION BY ")
          .append(Fragment.joined(context.translate(window.list().expression())));
    }
    sql.append(context.queries.orderBy(window.orderBy()));
    if (window.frame() != null) {
      // A frame has only keywords and numbers.
      ParseTrees.findAll(window.frame(), TerminalNode.class)
          .forEach(word -> sql.append(' ').append(word.getText()));
    }
    return sql.toString();
  }

  /** Fills in the template of a function. */
  Fragment apply(String name, List<Fragment> arguments) {
    CatalogFunctions.Definition function = CatalogFunctions.find(name, arguments.size());
    String template = Objects.requireNonNullElse(function.template(), name + "($*)");
    String sql =
        PLACE
            .matcher(template)
            .replaceAll(place -> Matcher.quoteReplacement(fill(place, arguments)));
    SystemType type = function.type();
    return Fragment.of(
        type == null ? "(" + sql + ")" : "CAST(" + sql + " AS " + StorageNames.of(type) + ")",
        type);
  }

  private String fill(MatchResult place, List<Fragment> arguments) {
    if (place.group(2) != null) {
      return context.read(SystemTable.named(place.group(2)));
    } else if (place.group(3) != null) {
      return value(place.group(3));
    }
    return switch (place.group(1)) {
      case "*" -> Fragment.joined(arguments);
      case "$" -> arguments.get(arguments.size() - 1).parenthesized().sql();
      default -> arguments.get(Integer.parseInt(place.group(1)) - 1).parenthesized().sql();
    };
  }

  private String value(String name) {
    Caller caller = context.caller;
    return switch (name) {
      case "user" -> PgQuoting.text(caller.account().name());
      case "session_user" -> PgQuoting.text(caller.sessionUser());
      case "longest" -> Integer.toString(LONGEST_VALUE);
      case "too_long" ->
          "error('a value in a catalog query may grow to a length of "
              + LONGEST_VALUE
              + " at most')";
      case "limited" ->
          "lambda \"#v\": CASE WHEN len(\"#v\") > %d THEN %s ELSE \"#v\" END"
              .formatted(LONGEST_VALUE, value("too_long"));
      case "pid" -> Integer.toString(caller.processId());
      case "version" -> setting("server_version", false).sql();
      case "started" -> PgQuoting.text(Instant.ofEpochMilli(STARTED).toString());
      case "definition" -> PgQuoting.text(CatalogSnapshot.DEFINITION);
      case "keywords" ->
          "string_split(" + PgQuoting.text(String.join(" ", PgQuoting.RESERVED)) + ", ' ')";
      case "settings" ->
          caller.settings().entrySet().stream()
              .map(
                  each ->
                      PgQuoting.text(each.getKey().toLowerCase(Locale.ROOT))
                          + ": "
                          + PgQuoting.text(each.getValue()))
              .collect(Collectors.joining(", ", "(MAP {", "})"));
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** Translates the calls that no template can, most of them by their constant arguments. */
  private Optional<Fragment> special(String name, List<Fragment> arguments) {
    if (name.equals("trim")) {
      return Optional.of(apply("btrim", arguments));
    }
    if (name.equals("substring")
        && arguments.size() == 2
        && arguments.get(1).constant() instanceof String pattern) {
      int group = pattern.matches("(?s).*(?<!\\\\)\\((?!\\?).*") ? 1 : 0;
      return Optional.of(
          Fragment.of(
              "regexp_extract_all(%s, %d)[1]".formatted(Fragment.joined(arguments), group)));
    }
    if (name.startsWith("to_reg") && arguments.size() == 1) {
      return Optional.of(
          context.casts.reference(arguments.get(0), SystemType.named(name.substring(3)), false));
    }
    if (name.equals("pg_typeof") && arguments.size() == 1) {
      SystemType regtype = SystemType.named("regtype");
      return Optional.ofNullable(arguments.get(0).type())
          .map(type -> context.casts.reference(Fragment.text(type.name()), regtype, true));
    }
    if (arguments.isEmpty() || !(arguments.get(0).constant() instanceof String first)) {
      return Optional.empty();
    }
    return switch (name) {
      case "current_setting" ->
          Optional.of(
              setting(first, arguments.size() > 1 && !arguments.get(1).sql().equals("false")));
      case "format" ->
          Optional.of(format(first, arguments.subList(1, arguments.size()).iterator()));
      case "set_config" ->
          throw new PgException(
              SqlState.FEATURE_NOT_SUPPORTED, "set_config must be all that its statement does");
      default -> Optional.empty();
    };
  }

  private Fragment setting(String name, boolean mayBeMissing) {
    String value = context.caller.settings().get(name);
    if (value == null && !mayBeMissing) {
      throw KnownSettings.unknown(name);
    }
    return context.casts.cast(
        value == null ? Fragment.NULL : Fragment.text(value), SystemType.of(PgType.TEXT));
  }

  private Fragment format(String pattern, Iterator<Fragment> arguments) {
    List<Fragment> parts = new ArrayList<>(List.of(Fragment.text("")));
    for (String part : FORMAT.matcher(pattern).results().map(MatchResult::group).toList()) {
      if (!part.startsWith("%") || part.equals("%%")) {
        parts.add(Fragment.text(part.replace("%%", "%")));
      } else if (part.equals("%") || !arguments.hasNext()) {
        throw new PgException(
            SqlState.INVALID_PARAMETER_VALUE,
            "format() takes %s, %I and %L, with an argument for each");
      } else {
        Fragment text = context.casts.cast(arguments.next(), SystemType.of(PgType.TEXT));
        parts.add(
            part.equals("%s")
                ? text
                : apply(part.equals("%I") ? "quote_ident" : "quote_literal", List.of(text)));
      }
    }
    return apply("concat", parts);
  }
}

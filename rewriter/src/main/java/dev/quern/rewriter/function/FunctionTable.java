package dev.quern.rewriter.function;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * The portable functions, from one YAML file for each family.
 *
 * <p>In an entry, {@code sql} is the standard spelling, which a connector may adopt, and <code>{0}
 * </code> is the first argument. The first overload that takes the arguments is used. Only rewrites
 * can call an {@code internal} entry. Signatures are stored with rollups, so a change of meaning
 * needs a new one.
 *
 * <p>A {@code number} is of any numeric type. As a result it has the first argument's type, and
 * {@code whole} is that type without places. A {@code regex} is constant text as {@link Regex}
 * spells it.
 *
 * <p>Each entry needs {@code examples} in the language of queries, or {@code spark} examples in
 * that of definitions, as {@code expression => value}. The tests run them on every engine.
 */
public final class FunctionTable {
  /** The resources that hold the entries. */
  public static final List<String> FILES =
      List.of("numbers.yaml", "text.yaml", "arrays.yaml", "regex.yaml", "json.yaml");

  private static final Pattern SIGNATURE = Pattern.compile("(\\w+)\\((.*)\\) -> (\\w+)");
  private static final List<Entry> ENTRIES =
      FILES.stream().flatMap(file -> load(file).stream()).toList();
  private static final Map<String, List<Entry>> BY_NAME =
      ENTRIES.stream().collect(Collectors.groupingBy(Entry::name));
  private static final Map<String, Entry> BY_SIGNATURE =
      Maps.uniqueIndex(ENTRIES, entry -> entry.operator().signature());
  private static final Set<String> PUBLIC_NAMES =
      ENTRIES.stream()
          .filter(entry -> !entry.isInternal())
          .map(Entry::name)
          .collect(Collectors.toUnmodifiableSet());

  private FunctionTable() {}

  /** Finds the function with a signature, which is how a stored rollup names it. */
  public static Optional<Operator> withSignature(String signature) {
    return Optional.ofNullable(BY_SIGNATURE.get(signature)).map(Entry::operator);
  }

  /** Returns the names that users may call. */
  static Set<String> names() {
    return PUBLIC_NAMES;
  }

  /** Calls a function on arguments that need no more than widening. */
  public static Expr call(String name, Expr... args) {
    return call(new Arguments(name, List.of(args), SqlEnvironment.ofDefinition(ZoneOffset.UTC)));
  }

  /** Calls the first overload that takes the arguments. */
  static Expr call(Arguments args) {
    return call(args.name(), args);
  }

  static Expr call(String name, Arguments args) {
    return BY_NAME.getOrDefault(name, List.of()).stream()
        .flatMap(entry -> entry.bind(args).stream())
        .findFirst()
        .orElseThrow(args::mismatch);
  }

  /**
   * Reads a connector's {@code functions.yaml}, and returns the SQL template of each signature that
   * it lists.
   */
  public static Map<String, String> templates(Class<?> dialect) {
    Map<String, String> templates = new HashMap<>();
    read(dialect, "functions.yaml")
        .forEach((key, sql) -> templates.put(key.toString(), template(key.toString(), sql)));
    return Map.copyOf(templates);
  }

  private static String template(String signature, Object sql) {
    Entry entry = requireNonNull(BY_SIGNATURE.get(signature), () -> "No function " + signature);
    return sql.equals("standard")
        ? requireNonNull(entry.standardSql(), () -> "No standard SQL for " + signature)
        : sql.toString();
  }

  private static List<Entry> load(String file) {
    return read(FunctionTable.class, file).entrySet().stream()
        .map(entry -> entry(entry.getKey().toString(), (Map<?, ?>) entry.getValue()))
        .toList();
  }

  private static Map<?, ?> read(Class<?> owner, String file) {
    try (InputStream table = owner.getResourceAsStream(file)) {
      return (Map<?, ?>)
          new Load(LoadSettings.builder().build()).loadFromInputStream(requireNonNull(table, file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Entry entry(String signature, Map<?, ?> keys) {
    Matcher parts = SIGNATURE.matcher(signature);
    if (!parts.matches()) {
      throw new IllegalStateException("Not a signature: " + signature);
    }
    return new Entry(
        parts.group(1),
        parts.group(2).isEmpty() ? List.of() : List.of(parts.group(2).split(", ")),
        parts.group(3),
        new Operator.Portable(signature, keys.containsKey("random")),
        keys.get("sql") instanceof String sql ? sql : null,
        keys.containsKey("internal"));
  }

  private record Entry(
      String name,
      List<String> parameters,
      String result,
      Operator.Portable operator,
      @Nullable String standardSql,
      boolean isInternal) {
    private static final String ANY_NUMBER = "number";
    private static final String WHOLE_NUMBER = "whole";

    Optional<Expr> bind(Arguments args) {
      if (args.size() != parameters.size()) {
        return Optional.empty();
      }
      List<Expr> bound = new ArrayList<>();
      for (int i = 0; i < args.size(); i++) {
        Optional<Expr> arg = convert(args.get(i), parameters.get(i), args.environment());
        if (arg.isEmpty()) {
          return Optional.empty();
        }
        bound.add(arg.get());
      }
      if (result.equals(WHOLE_NUMBER) && bound.get(0).type().isInteger()) {
        return Optional.of(bound.get(0));
      }
      return Optional.of(Calls.of(operator, resultType(bound), bound));
    }

    private DataType resultType(List<Expr> args) {
      if (!result.equals(ANY_NUMBER) && !result.equals(WHOLE_NUMBER)) {
        return type(result);
      }
      DataType number = args.get(0).type();
      return result.equals(WHOLE_NUMBER) && number.is(DataType.Kind.DECIMAL)
          ? DataType.decimal(number.wholeDigits() + 1, 0)
          : number;
    }

    private static Optional<Expr> convert(Expr arg, String parameter, SqlEnvironment environment) {
      return parameter.equals(ANY_NUMBER)
          ? Optional.of(Casts.asNumber(arg)).filter(number -> number.type().isNumber())
          : Casts.implicit(arg, type(parameter), environment);
    }

    private static DataType type(String name) {
      return name.equals("regex")
          ? DataType.TEXT
          : DataType.of(DataType.Kind.valueOf(name.toUpperCase(Locale.ROOT)));
    }
  }
}

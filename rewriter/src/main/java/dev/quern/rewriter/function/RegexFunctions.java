package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.RegexSearch.Piece;
import dev.quern.sql.Language;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Functions of a constant regular expression, in Java's syntax in definitions and PostgreSQL's in
 * queries.
 */
final class RegexFunctions {
  private static final Pattern SPARK_REPLACEMENT =
      Pattern.compile("\\$(?<group>\\d{1,9})|\\\\?(?<text>.)", Pattern.DOTALL);
  private static final Pattern POSTGRES_REPLACEMENT =
      Pattern.compile("\\\\(?<group>[1-9&])|(?:\\\\(?=\\\\))?(?<text>.)", Pattern.DOTALL);

  private RegexFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add(List.of("RLIKE", "rlike", "regexp"), args -> matches(args.expect(2), ""));
    functions.add(
        "regexp_like",
        args -> RegexSearch.test(args.text(0), regex(args, flags(args, 2, "[ic]?"))));
    functions.add("~", Rewrite.inQueries(args -> matches(args, "")));
    functions.add("~*", Rewrite.inQueries(args -> matches(args, "i")));
    functions.add("regexp_count", args -> search(args.expect(2), "").count());
    functions.add("regexp_substr", RegexFunctions::firstMatch);
    functions.add("REGEXP_MATCH[]", Rewrite.inQueries(RegexFunctions::matchedGroup));
    functions.add("regexp_extract", RegexFunctions::extract);
    functions.add("regexp_replace", RegexFunctions::replace);
    functions.add("regexp_extract_all", Rewrite.inDefinitions(RegexFunctions::extractAll));
    functions.add("regexp_instr", RegexFunctions::position);
    functions.add("split", RegexFunctions::split);
    functions.add("regexp_split_to_array", args -> split(args.expect(2)));
    functions.add("SIMILAR TO", args -> RegexSearch.test(args.text(0), SimilarPattern.read(args)));
  }

  private static Expr matches(Arguments args, String flags) {
    return RegexSearch.test(args.text(0), regex(args, flags));
  }

  private static Regex regex(Arguments args, String flags) {
    return Regex.read(args.constantText(1), flags, args.language());
  }

  private static RegexSearch search(Arguments args, String flags) {
    return new RegexSearch(args.text(0), regex(args, flags), args.language());
  }

  /** Returns the flags in the last argument, which only PostgreSQL has. */
  private static String flags(Arguments args, int index, String allowed) {
    args.expect(index, args.isQuery() ? index + 1 : index);
    String flags = args.size() > index ? args.constantText(index) : "";
    if (!flags.matches(allowed)) {
      throw Literals.invalid(flags, "set of flags for " + args.name());
    }
    return flags;
  }

  private static Expr firstMatch(Arguments args) {
    return search(args.expect(2), "")
        .ofGroup(args.isQuery() ? "match_group_or_empty" : "match_group", 0);
  }

  /** Returns the first group if there is one, or else the whole match. */
  static Expr substring(Arguments args) {
    RegexSearch search = search(args, "");
    return search.ofGroup("match_group_or_empty", Math.min(1, search.groupCount()));
  }

  /** Returns an element of {@code regexp_match}: a group, or the whole match if there are none. */
  private static Expr matchedGroup(Arguments args) {
    int index = args.expect(3, 4).constantInt(args.size() - 1);
    Arguments match = args.with(args.values().subList(0, args.size() - 1));
    RegexSearch search = search(match, flags(match, 2, "[ic]?"));
    return index < 1 || index > Math.max(1, search.groupCount())
        ? Literal.nullOf(DataType.TEXT)
        : search.ofGroup("match_group_or_empty", Math.min(index, search.groupCount()));
  }

  private static Expr extract(Arguments args) {
    RegexSearch search = search(args.expect(2, 3), "");
    return Formulas.strict(
        Formulas.orEmpty(search.ofGroup("match_group", wantedGroup(search, args))), args.text(0));
  }

  private static Expr extractAll(Arguments args) {
    RegexSearch search = search(args.expect(2, 3), "");
    return search.everyGroup(wantedGroup(search, args));
  }

  private static int wantedGroup(RegexSearch search, Arguments args) {
    return checked(args.size() == 2 ? 1 : args.constantInt(2), search.groupCount(), args);
  }

  /** The first match starts where the first piece of a split ends. */
  private static Expr position(Arguments args) {
    Expr before = FunctionTable.call("element_at", split(args.expect(2)), Literal.of(1));
    if (!args.isQuery()) {
      // Here Spark counts UTF-16 code units, of which an emoji has two.
      before =
          new RegexSearch(before, Regex.BEYOND_16_BITS, Language.DEFINITION)
              .replace(List.of(new Piece.Text("xx")), false);
    }
    Expr start = Arithmetic.add(FunctionTable.call("length", before), Literal.of(1));
    Expr found = Formulas.ifElse(matches(args, ""), start, Literal.bigint(0));
    return Formulas.strict(found, args.text(0));
  }

  private static int checked(int group, int last, Arguments args) {
    if (group < 0 || group > last) {
      throw QueryErrors.invalidValue(
          "%s cannot use group %s of '%s'; the last is %s"
              .formatted(args.name(), group, args.constantText(1), last));
    }
    return group;
  }

  private static Expr replace(Arguments args) {
    String flags = flags(args, 3, "g?[ic]?g?");
    RegexSearch search = search(args, flags);
    boolean isQuery = args.isQuery();
    List<Piece> pieces = new ArrayList<>();
    Matcher part =
        (isQuery ? POSTGRES_REPLACEMENT : SPARK_REPLACEMENT).matcher(args.constantText(2));
    while (part.find()) {
      String reference = part.group("group");
      if (reference == null) {
        if (!isQuery && part.group().matches("[$\\\\]")) {
          throw Literals.invalid(
              args.constantText(2), "replacement; put a backslash before " + part.group());
        }
        pieces.add(new Piece.Text(part.group("text")));
        continue;
      }
      // Java reads as many digits as still name a group.
      String digits = reference.replace('&', '0');
      int end = digits.length();
      while (end > 1 && Integer.parseInt(digits, 0, end, 10) > search.groupCount()) {
        end--;
      }
      int group = checked(Integer.parseInt(digits, 0, end, 10), search.groupCount(), args);
      pieces.add(new Piece.Reference(group));
      pieces.add(new Piece.Text(digits.substring(end)));
    }
    return search.replace(pieces, isQuery && !flags.contains("g"));
  }

  private static Expr split(Arguments args) {
    if (args.expect(2, 3).size() == 3 && args.constantInt(2) > 0) {
      throw QueryErrors.unsupported("split with a limit is not supported");
    }
    String separator = regex(args, "").plainText().orElse("");
    return separator.isEmpty()
        ? search(args, "").split()
        : FunctionTable.call("split_at_text", args.text(0), Literal.text(separator));
  }
}

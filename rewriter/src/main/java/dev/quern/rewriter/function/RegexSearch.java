package dev.quern.rewriter.function;

import com.google.common.collect.Lists;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.RegexNode.Anchor;
import dev.quern.rewriter.function.RegexNode.Atom;
import dev.quern.rewriter.function.RegexNode.Group;
import dev.quern.rewriter.function.RegexNode.Repeat;
import dev.quern.rewriter.function.RegexNode.Sequence;
import dev.quern.sql.Language;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Applies a regular expression to a text, so that every engine gives the result that the pattern's
 * own language defines. A row for which an engine cannot give that result fails.
 */
final class RegexSearch {
  /** Engines refer to groups by one digit. */
  private static final int LAST_REFERENCE = 9;

  private static final int MAX_EMPTY_WAYS = 4_096;

  private static final String LINE_BREAK = "(?:\\r\\n|[" + Regex.LINE_BREAKS + "])";

  private final Expr text;
  private final Regex regex;
  private final Language language;
  private final String flags;
  private final Group tree;

  /** The groups and the anchors that become groups, as the engine numbers them from 1. */
  private final List<RegexNode> groups;

  /** If so, the line break that {@code $} matches is kept outside the whole match. */
  private final boolean endsInDollar;

  /** Prepares a search in which it matters which match is taken, unlike in {@link #test}. */
  RegexSearch(Expr text, Regex regex, Language language) {
    Group written = RegexNode.parse(regex.body());
    this.tree =
        language == Language.QUERY ? written.mapAlternatives(RegexSearch::longestFirst) : written;
    this.regex = regex;
    this.language = language;
    this.flags = regex.flags();
    this.text = WordBoundaries.withAsciiWords(text, tree, flags);
    this.groups =
        tree.all()
            .filter(node -> node == tree || node == Anchor.LAST_LINE_END || node.captures())
            .toList();
    List<RegexNode> first = tree.children().get(0).children();
    this.endsInDollar =
        tree.children().size() == 1
            && !first.isEmpty()
            && first.indexOf(Anchor.LAST_LINE_END) == first.size() - 1;
    for (RegexNode node : tree.all().toList()) {
      if (node instanceof Repeat repeat && repeat.most() > 1 && emptyChoices(repeat) > 1) {
        throw Regex.unsupportedToken(repeat.sql());
      }
    }
    if (language == Language.QUERY) {
      RegexAmbiguity.requireOneMatch(tree, flags);
    }
  }

  /** Returns a test of whether the pattern matches anywhere. */
  static Expr test(Expr text, Regex regex) {
    if (!regex.body().contains("$") && !regex.body().contains("\\b")) {
      return FunctionTable.call("has_match", text, regex.literal());
    }
    String flags = regex.flags();
    Stream<Sequence> alternatives = RegexNode.parse(regex.body()).children().stream();
    var tree = new Group("", alternatives.map(s -> WordBoundaries.withoutOuter(s, flags)).toList());
    var portable = new Regex(replacing(tree, Anchor.LAST_LINE_END, LINE_BREAK + "?\\z"), flags);
    return FunctionTable.call(
        "has_match", WordBoundaries.withAsciiWords(text, tree, flags), portable.literal());
  }

  /** Returns the number of capturing groups that the user wrote. */
  int groupCount() {
    return (int) groups.stream().filter(Group.class::isInstance).count() - 1;
  }

  /** Calls a portable function that takes the text, the pattern and the number of a group. */
  Expr ofGroup(String function, int group) {
    int number = number(group);
    return FunctionTable.call(function, textFor(Stream.of(number)), literal(), Literal.of(number));
  }

  Expr everyGroup(int group) {
    // DuckDB would find an empty match twice if it does not lie where the search starts.
    if (canBeEmpty(tree) && !tree.matchesEmpty(Set.of())) {
      throw QueryErrors.unsupported(
          "regexp_extract_all cannot match just an anchor, such as ^ or $");
    }
    int number = number(group);
    Expr checked = forEveryMatch(textFor(Stream.of(number)), true);
    return FunctionTable.call("match_groups", checked, literal(), Literal.of(number));
  }

  Expr count() {
    if (!canBeEmpty(tree)) {
      return FunctionTable.call("count_matches", forEveryMatch(text, true), literal());
    }
    Expr marked = FunctionTable.call("length", replace(List.of(new Piece.Text("x")), false));
    Expr unmarked = FunctionTable.call("length", replace(List.of(), false));
    return Calls.cast(Arithmetic.subtract(marked, unmarked), DataType.INTEGER);
  }

  Expr split() {
    if (canBeEmpty(tree)) {
      throw Literals.invalid(
          tree.sql(), "separator: it is a regular expression that matches empty text");
    }
    Expr whole = hasDollar(tree) && !swallowsLineBreak() ? withoutFinalLineBreak(text) : text;
    return FunctionTable.call("split_at_regex", whole, literal());
  }

  /** A part of a replacement: plain text, or a reference to a group. */
  sealed interface Piece {
    record Text(String text) implements Piece {}

    /** What a group matched; 0 is the whole match. */
    record Reference(int group) implements Piece {}
  }

  Expr replace(List<Piece> replacement, boolean firstOnly) {
    StringBuilder withBackslashes = new StringBuilder();
    StringBuilder withDollars = new StringBuilder();
    StringBuilder ofEmptyMatch = new StringBuilder();
    List<Integer> used = new ArrayList<>();
    IntConsumer refer =
        number -> {
          if (number > LAST_REFERENCE) {
            throw QueryErrors.unsupported(
                "regexp_replace can refer to 8 groups at most, in which each $ counts as one");
          }
          withBackslashes.append('\\').append(number);
          withDollars.append('$').append(firstOnly ? number + 1 : number);
        };
    for (Piece piece : replacement) {
      if (piece instanceof Piece.Text plain) {
        withBackslashes.append(plain.text().replace("\\", "\\\\"));
        withDollars.append(plain.text().replaceAll("[\\\\$\\d]", "\\\\$0"));
        ofEmptyMatch.append(plain.text());
      } else {
        int number = number(((Piece.Reference) piece).group());
        used.add(number);
        refer.accept(number);
      }
    }
    // The line break that a $ stands before is matched too, so it is put back.
    IntStream.rangeClosed(1, groups.size())
        .filter(number -> groups.get(number - 1) instanceof Anchor)
        .forEach(refer);
    Expr source = textFor(used.stream());
    List<Expr> args =
        Lists.newArrayList(
            firstOnly ? source : forEveryMatch(source, !ofEmptyMatch.isEmpty()),
            literal(),
            Literal.text(withBackslashes.toString()),
            Literal.text(withDollars.toString()));
    String function = firstOnly ? "replace_first_match" : "replace_matches";
    if (!firstOnly
        && !ofEmptyMatch.isEmpty()
        && tree.matchesEmpty(Set.of(Anchor.END, Anchor.LAST_LINE_END, Anchor.BOUNDARY))) {
      function = "replace_empty_matches";

      args.add(Literal.text(ofEmptyMatch.toString()));
      args.add(Literal.text(whereEmpty()));
    }
    return FunctionTable.call(function, args.toArray(Expr[]::new));
  }

  /** Limits the ways to match empty text, since Java backtracks through all when it is probed. */
  private void requireFewEmptyChoices() {
    double ways = tree.all().mapToDouble(RegexSearch::emptyChoices).reduce(1, (a, b) -> a * b);
    if (ways > MAX_EMPTY_WAYS) {
      throw QueryErrors.limitExceeded(
          "The regular expression has too many ways to match empty text");
    }
  }

  private static long emptyChoices(RegexNode node) {
    if (node instanceof Repeat repeat) {
      return repeat.least() < repeat.most() && canBeEmpty(repeat.item()) ? 2 : 1;
    }
    return node instanceof Group group
        ? Math.max(1, group.children().stream().filter(RegexSearch::canBeEmpty).count())
        : 1;
  }

  /** Returns the text, made to fail where only Java could find every match in it. */
  private Expr forEveryMatch(Expr value, boolean emptyOnesCount) {
    requireFewEmptyChoices();
    Expr checked = value;
    // Here a $ consumes the line break after it, in which Java could match again.
    if (hasDollar(tree)
        && !swallowsLineBreak()
        && regex
            .matcher("\r\n")
            .results()
            .anyMatch(match -> emptyOnesCount || !match.group().isEmpty())) {
      checked = withoutFinalLineBreak(checked);
    }
    boolean cutsEmoji =
        emptyOnesCount
            && language == Language.DEFINITION
            && regex.matcher("😀").results().anyMatch(match -> match.start() == 1);
    return cutsEmoji
        ? Formulas.failIf(
            test(checked, Regex.BEYOND_16_BITS),
            "The regular expression matches empty text, with which Spark cuts an emoji in two",
            checked)
        : checked;
  }

  /** Returns what must follow a match for an empty match to come right after it. */
  private String whereEmpty() {
    if (tree.matchesEmpty(Set.of())) {
      return "";
    }
    if (!tree.matchesEmpty(Set.of(Anchor.END, Anchor.LAST_LINE_END))
        && tree.all().anyMatch(Atom.class::isInstance)) {
      throw Regex.unsupportedToken(tree.sql());
    }
    return "\\z";
  }

  /** Returns the engine's number for a group that was written. */
  private int number(int group) {
    int index =
        IntStream.range(0, groups.size())
            .filter(i -> groups.get(i) instanceof Group)
            .skip(group)
            .findFirst()
            .orElseThrow();
    // PostgreSQL divides text among the iterations of a repetition in its own way.
    for (RegexNode node : tree.all().toList()) {
      if (language == Language.QUERY
          && node instanceof Repeat repeat
          && repeat.most() > 1
          && repeat.all().skip(1).anyMatch(Repeat.class::isInstance)
          && repeat.all().anyMatch(groups.get(index)::equals)) {
        throw QueryErrors.unsupported("A query cannot take a group from within " + repeat.sql());
      }
    }
    return index + 1;
  }

  private Literal literal() {
    String dollar = swallowsLineBreak() ? "()\\z" : "(" + LINE_BREAK + "?)\\z";
    if (!endsInDollar) {
      return new Regex(replacing(tree, Anchor.LAST_LINE_END, dollar), flags).literal();
    }
    String body = tree.sql();
    String rest =
        replacing(
            RegexNode.parse(body.substring(0, body.length() - 1)), Anchor.LAST_LINE_END, dollar);
    return Literal.text("(?" + flags + ")(" + rest + ")" + dollar);
  }

  /** Fails on a final line break if one of the groups holds a {@code $}, and would capture it. */
  private Expr textFor(Stream<Integer> numbers) {
    boolean holdsDollar =
        numbers.anyMatch(
            n -> (n == 1 && endsInDollar) ? dollars(tree) > 1 : hasDollar(groups.get(n - 1)));
    return holdsDollar && !swallowsLineBreak() ? withoutFinalLineBreak(text) : text;
  }

  private static long dollars(RegexNode node) {
    return node.all().filter(Anchor.LAST_LINE_END::equals).count();
  }

  private static boolean hasDollar(RegexNode node) {
    return dollars(node) > 0;
  }

  /** Returns whether each {@code $} is reached only at the very end, as in {@code \s+$}. */
  private boolean swallowsLineBreak() {
    for (RegexNode sequence : tree.all().filter(Sequence.class::isInstance).toList()) {
      List<? extends RegexNode> items = sequence.children();
      for (int i = 0; i < items.size(); i++) {
        if (items.get(i) == Anchor.LAST_LINE_END
            && (i == 0 || !takesLineBreaks(items.get(i - 1)))) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean takesLineBreaks(RegexNode node) {
    return node instanceof Repeat repeat
        && !repeat.isLazy()
        && repeat.most() == RegexNode.UNBOUNDED
        && repeat.item() instanceof Atom atom
        && Stream.of("\n", "\r").allMatch(atom.test(flags));
  }

  private Expr withoutFinalLineBreak(Expr value) {
    return Formulas.failIf(
        test(value, Regex.of(LINE_BREAK + "\\z")),
        "Write \\z for $ in this regular expression, as text ends in a line break",
        value);
  }

  static boolean canBeEmpty(RegexNode node) {
    return node.matchesEmpty(EnumSet.allOf(Anchor.class));
  }

  /** Sorts fixed alternatives, since PostgreSQL takes the longest and other engines the first. */
  private static List<Sequence> longestFirst(List<Sequence> alternatives) {
    Stream<RegexNode> items = alternatives.stream().flatMap(each -> each.children().stream());
    return items.allMatch(Atom.class::isInstance)
        ? alternatives.stream().sorted(Comparator.comparingInt(s -> -s.children().size())).toList()
        : alternatives;
  }

  static String replacing(Group tree, Anchor anchor, String sql) {
    return tree.mapItems(item -> item == anchor ? new Atom(sql) : item).sql();
  }
}

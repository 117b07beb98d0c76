package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.QueryErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The syntax tree of a pattern that {@link Regex} has translated. */
sealed interface RegexNode {
  /** The upper bound of a repetition that has none. */
  int UNBOUNDED = Integer.MAX_VALUE;

  static Group parse(String body) {
    return new Parser(body).group("");
  }

  String sql();

  default List<? extends RegexNode> children() {
    return List.of();
  }

  default boolean captures() {
    return false;
  }

  default Stream<RegexNode> all() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(RegexNode::all));
  }

  /** Returns whether it can match empty text at a place where just these anchors hold. */
  boolean matchesEmpty(Set<Anchor> holding);

  /** Puts each group's alternatives through a function, from the inside out. */
  default RegexNode mapAlternatives(UnaryOperator<List<Sequence>> change) {
    return this;
  }

  /** Puts each item of each alternative through a function, from the inside out. */
  default RegexNode mapItems(UnaryOperator<RegexNode> change) {
    UnaryOperator<Sequence> each =
        items -> new Sequence(items.children().stream().map(change).toList());
    return mapAlternatives(alternatives -> alternatives.stream().map(each).toList());
  }

  /** One character, or a class of them. */
  record Atom(String sql) implements RegexNode {
    Predicate<String> test(String flags) {
      return Pattern.compile("(?u" + flags + ")" + sql).asMatchPredicate();
    }

    @Override
    public boolean matchesEmpty(Set<Anchor> holding) {
      return false;
    }
  }

  /** A position between characters. */
  enum Anchor implements RegexNode {
    START("^"),
    END("\\z"),
    /** Matches at the end, or before a line break that ends the text. No engine has it. */
    LAST_LINE_END("$"),
    BOUNDARY("\\b");

    private final String sql;

    Anchor(String sql) {
      this.sql = sql;
    }

    @Override
    public String sql() {
      return sql;
    }

    @Override
    public boolean matchesEmpty(Set<Anchor> holding) {
      return holding.contains(this);
    }
  }

  record Sequence(List<RegexNode> children) implements RegexNode {
    @Override
    public String sql() {
      return children.stream().map(RegexNode::sql).collect(Collectors.joining());
    }

    @Override
    public boolean matchesEmpty(Set<Anchor> holding) {
      return children.stream().allMatch(child -> child.matchesEmpty(holding));
    }

    @Override
    public Sequence mapAlternatives(UnaryOperator<List<Sequence>> change) {
      return new Sequence(children.stream().map(child -> child.mapAlternatives(change)).toList());
    }
  }

  /** Alternatives after {@code (} or {@code (?:}, or after nothing for the whole expression. */
  record Group(String opening, List<Sequence> children) implements RegexNode {
    @Override
    public boolean captures() {
      return opening.equals("(");
    }

    @Override
    public String sql() {
      return children.stream()
          .map(Sequence::sql)
          .collect(Collectors.joining("|", opening, opening.isEmpty() ? "" : ")"));
    }

    @Override
    public boolean matchesEmpty(Set<Anchor> holding) {
      return children.stream().anyMatch(child -> child.matchesEmpty(holding));
    }

    @Override
    public Group mapAlternatives(UnaryOperator<List<Sequence>> change) {
      return new Group(
          opening,
          change.apply(children.stream().map(child -> child.mapAlternatives(change)).toList()));
    }
  }

  /** A repetition, whose {@code suffix} is the quantifier as written, such as {@code +?}. */
  record Repeat(RegexNode item, int least, int most, String suffix) implements RegexNode {
    boolean isLazy() {
      return suffix.length() > 1 && suffix.endsWith("?");
    }

    @Override
    public String sql() {
      return item.sql() + suffix;
    }

    @Override
    public List<RegexNode> children() {
      return List.of(item);
    }

    @Override
    public boolean matchesEmpty(Set<Anchor> holding) {
      return least == 0 || item.matchesEmpty(holding);
    }

    @Override
    public Repeat mapAlternatives(UnaryOperator<List<Sequence>> change) {
      return new Repeat(item.mapAlternatives(change), least, most, suffix);
    }
  }

  /** Reads an expression that is known to be valid. */
  final class Parser {
    private static final Pattern TOKEN =
        Pattern.compile(
            "\\\\.|\\[(?:\\\\.|[^\\]])*+]|\\(\\?:|(?<repeat>[*+?]|\\{(?<least>\\d+)(?<most>,\\d*)?})\\??|.",
            Pattern.DOTALL);

    private static final int MAX_DEPTH = 100;

    private final Matcher tokens;
    private int depth;

    private Parser(String body) {
      this.tokens = TOKEN.matcher(body);
    }

    private Group group(String opening) {
      if (++depth > MAX_DEPTH) {
        throw QueryErrors.limitExceeded(
            "A regular expression may nest " + MAX_DEPTH + " groups at most");
      }
      List<Sequence> alternatives = new ArrayList<>();
      List<RegexNode> items = new ArrayList<>();
      while (tokens.find() && !tokens.group().equals(")")) {
        String token = tokens.group();
        if (token.equals("|")) {
          alternatives.add(new Sequence(List.copyOf(items)));
          items.clear();
        } else if (tokens.group("repeat") != null) {
          RegexNode last = items.isEmpty() ? null : items.remove(items.size() - 1);
          if (!(last instanceof Atom || last instanceof Group)) {
            throw Regex.unsupportedToken(token);
          }
          items.add(repeat(last));
        } else {
          items.add(token.startsWith("(") ? group(token) : leaf(token));
        }
      }
      alternatives.add(new Sequence(items));
      depth--;
      return new Group(opening, alternatives);
    }

    private static RegexNode leaf(String token) {
      return Stream.<RegexNode>of(Anchor.values())
          .filter(anchor -> anchor.sql().equals(token))
          .findFirst()
          .orElseGet(() -> new Atom(token));
    }

    private Repeat repeat(RegexNode item) {
      String suffix = tokens.group();
      if (tokens.group("least") == null) {
        return new Repeat(
            item, suffix.startsWith("+") ? 1 : 0, suffix.startsWith("?") ? 1 : UNBOUNDED, suffix);
      }
      int least = Integer.parseInt(tokens.group("least"));
      String most = Objects.requireNonNullElse(tokens.group("most"), "," + least).substring(1);
      return new Repeat(item, least, most.isEmpty() ? UNBOUNDED : Integer.parseInt(most), suffix);
    }
  }
}

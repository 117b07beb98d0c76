package dev.quern.rewriter.function;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.RegexNode.Anchor;
import dev.quern.rewriter.function.RegexNode.Atom;
import dev.quern.rewriter.function.RegexNode.Group;
import dev.quern.rewriter.function.RegexNode.Repeat;
import dev.quern.rewriter.function.RegexNode.Sequence;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a regular expression on which engines could pick different matches. Of the matches that
 * start at one position, a Perl-style engine such as Java's takes the first that it tries.
 * PostgreSQL takes the longest, or the shortest if its first repetition is lazy. This class walks
 * the expression's automaton in both ways to see whether they agree on every text.
 */
public final class RegexAmbiguity {
  private static final int MAX_STEPS = 2_000_000;
  private static final int STEPS_PER_STATE = 200;
  private static final int MATCH = 0;

  /** A state consumes a character or an anchor, or else forks, to the preferred state first. */
  private record State(@Nullable RegexNode passes, List<Integer> next) {}

  /**
   * The states that some text leads to: those that Java still tries, in order, and all of them.
   * {@code hasMatched} is true once PostgreSQL has found its shortest match.
   */
  private record Position(List<Integer> tried, Set<Integer> all, boolean hasMatched) {}

  private final List<State> states = new ArrayList<>(List.of(new State(null, List.of())));
  private final Set<Position> seen = new HashSet<>();
  private final Deque<Position> pending = new ArrayDeque<>();
  private final boolean takesShortest;
  private final int start;

  /** Counts the work done on the whole expression, so that it can be limited. */
  private final AtomicLong steps;

  private final Set<Set<RegexNode>> kindsOfCharacter;

  private RegexAmbiguity(RegexNode regex, String flags, AtomicLong steps) {
    this.steps = steps;
    Optional<RegexNode> first = regex.all().filter(RegexAmbiguity::hasChoice).findFirst();
    this.takesShortest = first.orElse(null) instanceof Repeat repeat && repeat.isLazy();
    this.start = compile(regex, MATCH);
    this.kindsOfCharacter = kindsOfCharacter(regex, flags);
  }

  /** Checks a pattern in the form that {@link Regex#literal} gives to the engines. */
  public static void requireOneMatch(String literal) {
    int end = literal.indexOf(')');
    requireOneMatch(RegexNode.parse(literal.substring(end + 1)), literal.substring(2, end));
  }

  static void requireOneMatch(Group regex, String flags) {
    List<RegexNode> choices = regex.all().filter(RegexAmbiguity::hasChoice).toList();
    if (choices.isEmpty() || (choices.size() == 1 && choices.get(0) instanceof Repeat)) {
      return;
    }
    AtomicLong steps = new AtomicLong();
    if (!Stream.concat(Stream.of(regex), regex.all().flatMap(RegexAmbiguity::ambiguousParts))
        .allMatch(part -> new RegexAmbiguity(part, flags, steps).agrees())) {
      throw QueryErrors.unsupported(
          "PostgreSQL may match another part of the text than other engines; in the regular expression, put longer alternatives first, and end a mix of lazy and greedy repetition in $");
    }
  }

  private static boolean hasChoice(RegexNode node) {
    return (node instanceof Group group && group.children().size() > 1)
        || (node instanceof Repeat repeat && repeat.least() < repeat.most());
  }

  /**
   * Returns each set of alternatives, with the fixed text after it, where what follows could match
   * the rest either way and so move a group.
   */
  private static Stream<RegexNode> ambiguousParts(RegexNode node) {
    List<RegexNode> parts = new ArrayList<>();
    List<RegexNode> part = new ArrayList<>();
    List<RegexNode> items = node instanceof Sequence sequence ? sequence.children() : List.of();
    int lastCapture =
        IntStream.range(0, items.size())
            .filter(i -> items.get(i).all().anyMatch(RegexNode::captures))
            .max()
            .orElse(-1);
    for (int i = 0; i < items.size(); i++) {
      RegexNode item = items.get(i);
      if (item.all().anyMatch(RegexAmbiguity::hasChoice)) {
        if (!part.isEmpty()) {
          parts.add(new Sequence(MoreLists.concat(part, firstCharacter(item).stream().toList())));
        }
        part.clear();
        if (i <= lastCapture
            && item.all().anyMatch(inner -> inner instanceof Group && hasChoice(inner))) {
          part.add(item);
        }
      } else if (!part.isEmpty()) {
        part.add(item);
      }
    }
    return parts.stream();
  }

  /** Returns the atom with which every match starts, if there is one. */
  private static Optional<RegexNode> firstCharacter(RegexNode node) {
    if (node instanceof Atom) {
      return Optional.of(node);
    }
    boolean isCertain = node instanceof Repeat repeat ? repeat.least() > 0 : !hasChoice(node);
    return isCertain
        ? node.children().stream().findFirst().flatMap(RegexAmbiguity::firstCharacter)
        : Optional.empty();
  }

  private int compile(RegexNode node, int next) {
    if (node instanceof Group group) {
      return add(null, group.children().stream().map(each -> compile(each, next)).toList());
    }
    if (node instanceof Repeat repeat) {
      return compileRepeat(repeat, next);
    }
    if (!(node instanceof Sequence sequence)) {
      return add(node, List.of(next));
    }
    int first = next;
    for (RegexNode item : Lists.reverse(sequence.children())) {
      first = compile(item, first);
    }
    return first;
  }

  private int compileRepeat(Repeat repeat, int next) {
    boolean loops = repeat.most() == RegexNode.UNBOUNDED;
    int first = next;
    for (int i = loops ? 1 : repeat.most() - repeat.least(); i > 0; i--) {
      int fork = add(null, List.of());
      int again = compile(repeat.item(), loops ? fork : first);
      states.set(
          fork, new State(null, repeat.isLazy() ? List.of(next, again) : List.of(again, next)));
      first = fork;
    }
    for (int i = 0; i < repeat.least(); i++) {
      countSteps(1);
      first = compile(repeat.item(), first);
    }
    return first;
  }

  private int add(@Nullable RegexNode passes, List<Integer> next) {
    states.add(new State(passes, next));
    countSteps(STEPS_PER_STATE);
    return states.size() - 1;
  }

  private void countSteps(long count) {
    if (steps.addAndGet(count) > MAX_STEPS) {
      throw QueryErrors.limitExceeded(
          "The regular expression is too complex to extract or replace by");
    }
  }

  /** Returns, for each class of characters that it tells apart, the atoms that match the class. */
  private Set<Set<RegexNode>> kindsOfCharacter(RegexNode regex, String flags) {
    Map<Atom, Predicate<String>> tests =
        Maps.toMap(Iterables.filter(regex.all().toList(), Atom.class), atom -> atom.test(flags));
    countSteps((long) tests.size() * tests.size());
    return IntStream.concat(IntStream.range(0, 128), (regex.sql() + "éÉ日€").codePoints())
        .distinct()
        .mapToObj(Character::toString)
        .map(text -> new HashSet<RegexNode>(Maps.filterValues(tests, t -> t.test(text)).keySet()))
        .collect(Collectors.toSet());
  }

  private boolean agrees() {
    Position first = new Position(List.of(start), Set.of(start), false);
    boolean agrees = visit(first, true) && visit(first, false);
    while (agrees && !pending.isEmpty()) {
      agrees = visit(pending.remove(), false);
    }
    return agrees;
  }

  /** Returns false if one rule can end its match here while the other ends it elsewhere. */
  private boolean visit(Position position, boolean isStart) {
    for (boolean isEnd : List.of(true, false)) {
      boolean javaMatches = reached(position.tried, isStart, isEnd).contains(MATCH);
      boolean onlyPostgresMatches =
          !javaMatches && reached(position.all, isStart, isEnd).contains(MATCH);
      if (position.hasMatched ? javaMatches : onlyPostgresMatches) {
        return false;
      }
    }
    Set<Integer> all = reached(position.all, isStart, false);
    List<Integer> tried =
        reached(position.tried, isStart, false).stream()
            .takeWhile(state -> state != MATCH)
            .toList();
    countSteps((all.size() + 1L) * kindsOfCharacter.size());
    boolean hasMatched = takesShortest && (position.hasMatched || all.contains(MATCH));
    for (Set<RegexNode> kind : kindsOfCharacter) {
      Position next = new Position(after(tried, kind), Set.copyOf(after(all, kind)), hasMatched);
      if (seen.add(next)) {

        pending.add(next);
      }
    }
    return true;
  }

  private List<Integer> after(Collection<Integer> current, Set<RegexNode> kind) {
    return current.stream()
        .map(states::get)
        .filter(state -> kind.contains(state.passes))
        .map(state -> state.next.get(0))
        .toList();
  }

  /** Returns the states that are reachable without consuming a character, preferred ones first. */
  private Set<Integer> reached(Collection<Integer> from, boolean isStart, boolean isEnd) {
    Set<Integer> reached = new LinkedHashSet<>();
    Deque<Integer> waiting = new ArrayDeque<>(from);
    while (!waiting.isEmpty()) {
      int number = waiting.pop();
      State state = states.get(number);
      boolean isOpen =
          state.passes == null
              || state.passes == Anchor.BOUNDARY
              || (state.passes == Anchor.START ? isStart : state.passes instanceof Anchor && isEnd);
      if (reached.add(number) && isOpen) {
        Lists.reverse(state.next).forEach(waiting::push);
      }
    }
    return reached;
  }
}

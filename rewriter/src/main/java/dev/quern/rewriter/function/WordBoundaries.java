package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.function.RegexNode.Anchor;
import dev.quern.rewriter.function.RegexNode.Atom;
import dev.quern.rewriter.function.RegexNode.Group;
import dev.quern.rewriter.function.RegexNode.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Handles word boundaries in a pattern, which DuckDB recognizes only among ASCII letters. */
final class WordBoundaries {
  private static final String NO_WORD = "[^\\p{L}\\p{M}\\p{Nd}_]";

  private WordBoundaries() {}

  /** Guards the text against a match next to a non-ASCII letter, which an engine may misjudge. */
  static Expr withAsciiWords(Expr text, Group tree, String flags) {
    if (tree.all().noneMatch(Anchor.BOUNDARY::equals)) {
      return text;
    }
    Group unbounded = RegexNode.parse(RegexSearch.replacing(tree, Anchor.BOUNDARY, ""));
    String anywhere = RegexSearch.replacing(unbounded, Anchor.LAST_LINE_END, "");
    return FunctionTable.call("with_ascii_words", text, new Regex(anywhere, flags).literal());
  }

  /** Replaces a boundary at either end of a word with an anchor or a non-word character. */
  static Sequence withoutOuter(Sequence sequence, String flags) {
    List<RegexNode> items = new ArrayList<>(sequence.children());
    int last = items.size() - 1;
    if (last > 0 && items.get(0) == Anchor.BOUNDARY && isOfWord(items.get(1), true, flags)) {
      items.set(0, RegexNode.parse("(?:^|" + NO_WORD + ")"));
    }
    if (last > 0
        && items.get(last) == Anchor.BOUNDARY
        && isOfWord(items.get(last - 1), false, flags)) {
      items.set(last, RegexNode.parse("(?:\\z|" + NO_WORD + ")"));
    }
    return new Sequence(items);
  }

  /** Returns whether every match starts (or ends) with a letter, a digit or an underscore. */
  private static boolean isOfWord(RegexNode node, boolean starts, String flags) {
    if (node instanceof Atom atom) {
      return !atom.sql().startsWith("[^")
          && IntStream.concat(IntStream.range(0, 128), atom.sql().codePoints())
              .mapToObj(Character::toString)
              .filter(atom.test(flags))
              .noneMatch(character -> character.matches(NO_WORD));
    }
    List<? extends RegexNode> parts = node.children();
    if (parts.isEmpty() || RegexSearch.canBeEmpty(node)) {
      return false;
    }
    return node instanceof Sequence
        ? isOfWord(parts.get(starts ? 0 : parts.size() - 1), starts, flags)
        : parts.stream().allMatch(part -> isOfWord(part, starts, flags));
  }
}

package dev.quern.model.yaml;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** A file's text without byte order mark or carriage returns, indexed as the parser's marks are. */
final class SourceText {
  private final String text;
  private final int[] codePoints;

  SourceText(String content) {
    text = content.replaceFirst("^\uFEFF+", "").replace("\r\n", "\n").replace('\r', '\n');
    codePoints = text.codePoints().toArray();
  }

  static int line(Optional<Mark> mark) {
    return mark.map(place -> place.getLine() + 1).orElse(1);
  }

  static int length(Node node) {
    return index(node.getEndMark()) - index(node.getStartMark());
  }

  String text() {
    return text;
  }

  String textOfLine(int line) {
    return text.lines().skip(line - 1L).findFirst().orElse("");
  }

  int lineOfFirst(int codePoint) {
    return 1
        + (int) text.codePoints().takeWhile(c -> c != codePoint).filter(c -> c == '\n').count();
  }

  /** Returns the line on which a scalar's text starts, past any anchor, quote or block header. */
  int firstLineOf(ScalarNode scalar) {
    int line = line(scalar.getStartMark());
    if (scalar.getValue().isBlank()) {
      return line;
    }
    int start = index(scalar.getStartMark());
    int i = start;
    while (at(i) == '&' || at(i) == '!' || at(i) == '#') {
      i = skip(at(i) == '#' ? endOfLine(i) : endOfWord(i), Character::isWhitespace);
    }
    if (!scalar.isPlain()) {
      i = skip(at(i) == '|' || at(i) == '>' ? endOfLine(i) : i + 1, Character::isWhitespace);
    }
    return line + (int) Arrays.stream(codePoints, start, i).filter(c -> c == '\n').count();
  }

  /** Returns whether a tag other than {@code !!str} took the start of the scalar's text. */
  boolean isTagged(ScalarNode scalar) {
    int i = index(scalar.getStartMark());
    if (at(i) == '&') {
      i = skip(endOfWord(i), Character::isWhitespace);
    }
    return i < index(scalar.getEndMark())
        && at(i) == '!'
        && !new String(codePoints, i, endOfWord(i) - i).equals("!!str");
  }

  boolean isBeforeComment(ScalarNode scalar) {
    return at(skip(index(scalar.getEndMark()), c -> c == ' ' || c == '\t')) == '#';
  }

  private static int index(Optional<Mark> mark) {
    return mark.map(Mark::getIndex).orElse(0);
  }

  private int at(int index) {
    return index < codePoints.length ? codePoints[index] : '\n';
  }

  private int endOfLine(int from) {
    return skip(from, c -> c != '\n');
  }

  private int endOfWord(int from) {
    return skip(from, c -> !Character.isWhitespace(c));
  }

  private int skip(int from, IntPredicate skipped) {
    int i = from;
    while (i < codePoints.length && skipped.test(codePoints[i])) {
      i++;
    }
    return i;
  }
}

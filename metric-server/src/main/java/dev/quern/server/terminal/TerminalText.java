package dev.quern.server.terminal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes and measures text for a terminal. */
public final class TerminalText {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  /** First and last code points of the East Asian and emoji blocks that take two cells. */
  private static final int[][] WIDE = {
    {0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF},
    {0xFF01, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}
  };

  private TerminalText() {}

  /** Spells out control characters, so that data can neither break a line nor drive a terminal. */
  public static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  /** Returns the number of terminal cells that printable text takes. */
  public static int width(String text) {
    return text.codePoints().map(TerminalText::cells).sum();
  }

  private static String escape(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\x%02x".formatted((int) control);
    };
  }

  private static int cells(int codePoint) {
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    for (int[] block : WIDE) {
      if (codePoint >= block[0] && codePoint <= block[1]) {
        return 2;
      }
    }
    return 1;
  }
}

package dev.quern.model.yaml;

import java.util.List;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/**
 * Explains a syntax error by the usual traps of writing SQL in YAML. The line itself is not shown,
 * since it may hold a password.
 */
final class SyntaxErrors {
  private static final String KEY = "^[ -]*+\\w++: ++";
  private static final String QUOTE_IT =
      "; put the whole value in quotes, or on its own line after '|'";

  private static final Pattern GLUED_KEY = Pattern.compile("^[ -]*+\\w++:[^ :]");

  private static final List<Trap> TRAPS =
      List.of(
          new Trap("^```", "remove the Markdown fence around the YAML"),
          new Trap(
              "^[ -]*+\\t|^[ -]*+\\w++:\\t", "YAML does not allow a tab here; indent with spaces"),
          new Trap(
              "^[ -]*+\\u00A0|^[ -]*+\\w++:\\u00A0",
              "this line has a non-breaking space; replace it with an ordinary one"),
          new Trap(
              "(^ *+|[:,\\[-] ++|\\[)`", "a YAML value cannot start with a backtick" + QUOTE_IT),
          new Trap(
              "(?i)(password|token|secret)\\w*+: ++\\*",
              "YAML reads a leading '*' as an alias" + QUOTE_IT),
          new Trap(
              KEY + "[*@%](?!\\w++ *+$)",
              "a YAML value cannot start with '*', '@' or '%'" + QUOTE_IT),
          new Trap(
              KEY + "\".*\\\\[^\"\\\\nt]",
              "inside double quotes a backslash starts a YAML escape; double it, or put the value on its own line after '|'"),
          new Trap(
              KEY + "('[^']*+'|\"[^\"]*+\") *+[^ #']",
              "YAML ends a value that starts with a quote at the closing quote" + QUOTE_IT),
          new Trap(
              KEY + "[^'\"{\\[#][^#]*:( |$)",
              "YAML reads ': ' inside a value as the start of another key" + QUOTE_IT),
          new Trap(
              "^[^{\\[]*+[{\\[].*[ \\[]\\$\\{", "inside { } or [ ], put \"${NAME}\" in quotes"),
          new Trap(GLUED_KEY, "put a space after the colon of a key"));

  private SyntaxErrors() {}

  static void report(MarkedYamlEngineException error, SourceText source, FileFaults faults) {
    int line = SourceText.line(error.getProblemMark());
    int start = error.getContextMark().isPresent() ? SourceText.line(error.getContextMark()) : line;
    // A key without its colon, or an open quote, is only noticed further down.
    boolean noticedLate =
        String.valueOf(error.getContext()).matches(".*(simple key|quoted scalar)");
    int place = noticedLate ? start : line;
    // A first key with no space after its colon is noticed late too, as it reads as running text.
    if (place > 1
        && error.getProblem().contains("mapping values are not allowed")
        && GLUED_KEY.matcher(source.textOfLine(place - 1)).find()) {
      faults.add(place - 1, "invalid YAML: put an ordinary space after the colon of a key");
      return;
    }
    String text = source.textOfLine(place);
    String cause =
        TRAPS.stream()
            .filter(trap -> trap.pattern().matcher(text).find())
            .map(Trap::hint)
            .findFirst()
            .orElseGet(() -> describe(error, place, start));
    faults.add(place, "invalid YAML: " + cause);
  }

  private static String describe(MarkedYamlEngineException error, int line, int start) {
    String problem = error.getProblem().replaceAll("\\p{Cc}", " ");
    if (problem.contains("<block end>") || problem.contains("mapping values are not allowed")) {
      return "this line does not fit those above it; check its indentation and their colons";
    }
    String context = error.getContext();
    if (context == null || context.isEmpty()) {
      return problem;
    }
    return problem + " " + context + (start == line ? "" : " that starts on line " + start);
  }

  private record Trap(Pattern pattern, String hint) {
    Trap(String regex, String hint) {
      this(Pattern.compile(regex), hint);
    }
  }
}

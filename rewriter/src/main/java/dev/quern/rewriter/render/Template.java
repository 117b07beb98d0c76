package dev.quern.rewriter.render;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills SQL templates, which have numbered holes as in {@code strpos({0}, {1})}. */
public final class Template {
  private static final Pattern HOLE = Pattern.compile("\\{(\\d)}");

  private Template() {}

  public static long holes(String template) {
    return HOLE.matcher(template).results().count();
  }

  /** Fills the holes in one pass, so that a hole inside an argument stays text. */
  public static String fill(String template, List<String> args) {
    return HOLE.matcher(template)
        .replaceAll(hole -> Matcher.quoteReplacement(args.get(Integer.parseInt(hole.group(1)))));
  }
}

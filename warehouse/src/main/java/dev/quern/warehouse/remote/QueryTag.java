package dev.quern.warehouse.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.warehouse.Work;
import java.net.URLEncoder;
import java.util.Locale;

/** Writes the comment that leads each statement, so that the engine's logs say whose it is. */
final class QueryTag {
  private static final int MAX_VALUE_LENGTH = 200;

  private QueryTag() {}

  static String of(Work work) {
    return "/* quern purpose='%s',view='%s',user='%s' */ "
        .formatted(
            work.purpose().name().toLowerCase(Locale.ROOT),
            encode(work.view()),
            encode(work.user()));
  }

  /** Percent-encoding leaves no slash, quote or line break that could end the comment. */
  private static String encode(String text) {
    String start = text.substring(0, Math.min(text.length(), MAX_VALUE_LENGTH));
    return URLEncoder.encode(start, UTF_8).replace("+", "%20");
  }
}

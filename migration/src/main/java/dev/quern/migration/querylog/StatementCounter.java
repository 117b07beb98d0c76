package dev.quern.migration.querylog;

import static java.util.Objects.requireNonNull;

import dev.quern.sql.scan.ScannedStatement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds up the runs of each statement of a log, in bounded memory. */
final class StatementCounter {
  private static final String OWN_TAG = "/* quern purpose=";
  private static final int MOST_STATEMENTS = 5_000;
  private static final long MOST_CHARACTERS = 8_000_000;

  /** Filter values rarely matter, so runs with further ones are counted with the last variant. */
  private static final int MOST_VARIANTS = 4;

  private final Map<String, List<LoggedStatement>> byFingerprint = new LinkedHashMap<>();
  private final UnmatchedStatements unmatched;
  private int statements;
  private long characters;

  StatementCounter(UnmatchedStatements unmatched) {
    this.unmatched = unmatched;
  }

  void add(LoggedStatement run) {
    var scanned = new ScannedStatement(run.sql());
    Optional<String> unclosed = scanned.sql().unclosed();
    if (unclosed.isPresent()) {
      skip("the text is cut short: unterminated " + unclosed.get(), run);
      return;
    }
    if (!scanned.sql().isQuery() || run.sql().startsWith(OWN_TAG)) {
      skip(scanned.sql().isQuery() ? "sent by Quern itself" : "not a query", run);
      return;
    }
    List<LoggedStatement> variants =
        byFingerprint.computeIfAbsent(scanned.fingerprint(), any -> new ArrayList<>());
    for (int i = 0; i < variants.size(); i++) {
      if (i == MOST_VARIANTS - 1 || variants.get(i).sql().equals(run.sql())) {
        variants.set(i, variants.get(i).plus(run));
        return;
      }
    }
    variants.add(run);
    statements++;
    characters += run.sql().length();
    if (statements > MOST_STATEMENTS || characters > MOST_CHARACTERS) {
      forgetRarest();
    }
  }

  void skip(String reason, LoggedStatement run) {
    unmatched.add(reason, run);
  }

  List<LoggedStatement> statements() {
    return byFingerprint.values().stream().flatMap(List::stream).toList();
  }

  private void forgetRarest() {
    Map<String, Long> calls = new LinkedHashMap<>();
    byFingerprint.forEach(
        (fingerprint, variants) ->
            calls.put(fingerprint, variants.stream().mapToLong(LoggedStatement::calls).sum()));
    Iterator<String> rarest =
        calls.keySet().stream().sorted(Comparator.comparing(calls::get)).iterator();
    while (statements > MOST_STATEMENTS / 2 || characters > MOST_CHARACTERS / 2) {
      for (LoggedStatement rare : requireNonNull(byFingerprint.remove(rarest.next()))) {
        skip("among the rarest, in a log with too many different statements to keep", rare);
        statements--;
        characters -= rare.sql().length();
      }
    }
  }
}

package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.TextInput;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlParser.CopyOptionContext;
import dev.quern.sql.SqlParser.CopyOptionsContext;
import dev.quern.sql.SqlParser.OldCopyOptionContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and checks the options of COPY, in the new syntax or the old. */
final class CopyOptions {
  private static final Set<String> OF_TEXT = Set.of("delimiter", "null", "header");
  private static final Set<String> OF_CSV =
      Set.of("delimiter", "null", "header", "quote", "escape", "force_quote");

  private final Map<String, String> options = new HashMap<>();

  private CopyOptions() {}

  static CopyFormat read(CopyOptionsContext written) {
    var options = new CopyOptions();
    written.copyOption().forEach(options::add);
    written.oldCopyOption().forEach(options::add);
    return options.format();
  }

  private void add(CopyOptionContext option) {
    if (option.forcedColumns() != null) {
      forceQuotes(option.forcedColumns().STAR() != null);
    } else if (Quoting.name(option.label()).equals("force_quote")) {
      forceQuotes(false);
    } else {
      put(
          Quoting.name(option.label()),
          option.word() == null ? "true" : Quoting.value(option.word()));
    }
  }

  private void add(OldCopyOptionContext option) {
    if (option.forcedColumns() != null) {
      forceQuotes(option.forcedColumns().STAR() != null);
    } else if (option.HEADER() != null) {
      put("header", "true");
    } else if (option.flag != null) {
      put("format", Quoting.name(option.flag.getText()));
    } else {
      put(Quoting.name(option.label()), Quoting.value(option.word()));
    }
  }

  private void forceQuotes(boolean ofAllColumns) {
    if (!ofAllColumns) {
      throw new PgException(SqlState.FEATURE_NOT_SUPPORTED, "FORCE_QUOTE takes only *");
    }
    put("force_quote", "true");
  }

  private void put(String name, String value) {
    if (options.put(name, value) != null) {
      throw new PgException(SqlState.SYNTAX_ERROR, "COPY option \"" + name + "\" is given twice");
    }
  }

  private CopyFormat format() {
    String name = options.getOrDefault("format", "text");
    switch (name) {
      case "binary" -> {
        allowOnly(Set.of(), name);
        return new CopyFormat.Binary();
      }
      case "text" -> {
        allowOnly(OF_TEXT, name);
        // After a backslash, these would read as something else.
        return lines(character("delimiter", '\t', "[\\\\.a-z0-9]"), "\\N", null);
      }
      case "csv" -> {
        allowOnly(OF_CSV, name);
        char quote = character("quote", '"', "");
        char delimiter = character("delimiter", ',', Pattern.quote(String.valueOf(quote)));
        char escape = character("escape", quote, "");
        boolean isForced = options.containsKey("force_quote");
        return lines(delimiter, "", new CopyFormat.Quotes(quote, escape, isForced));
      }
      default -> throw invalid("format");
    }
  }

  private CopyFormat lines(char delimiter, String forNull, CopyFormat.@Nullable Quotes quotes) {
    String written = options.getOrDefault("null", forNull);
    if (written.chars().anyMatch(c -> c == delimiter || c == '\n' || c == '\r')) {
      throw invalid("null");
    }
    boolean hasHeader =
        TextInput.readBoolean(options.getOrDefault("header", "false"))
            .orElseThrow(() -> invalid("header"));
    return new CopyFormat.Lines(delimiter, written, hasHeader, quotes);
  }

  private void allowOnly(Set<String> allowed, String format) {
    for (String name : options.keySet()) {
      if (!name.equals("format") && !allowed.contains(name)) {
        throw new PgException(
            SqlState.FEATURE_NOT_SUPPORTED,
            "COPY in format %s does not take the option \"%s\"".formatted(format, name));
      }
    }
  }

  private char character(String name, char otherwise, String forbidden) {
    String text = options.getOrDefault(name, String.valueOf(otherwise));
    if (!text.matches("[\\p{ASCII}&&[^\\r\\n]]") || text.matches(forbidden)) {
      throw invalid(name);
    }
    return text.charAt(0);
  }

  private PgException invalid(String name) {
    return new PgException(
        SqlState.INVALID_PARAMETER_VALUE,
        "invalid value for COPY option \"%s\": \"%s\""
            .formatted(name, options.getOrDefault(name, "")));
  }
}

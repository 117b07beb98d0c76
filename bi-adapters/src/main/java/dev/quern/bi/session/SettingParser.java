package dev.quern.bi.session;

import dev.quern.bi.session.Command.Scope;
import dev.quern.bi.sql.Token;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses SET, RESET, SHOW and the modes of a transaction, after their first word. */
record SettingParser(Words words) {
  private static final Pattern INTERVAL =
      Pattern.compile("([+-]?)(\\d{1,2})(?::(\\d\\d))?(?::00)?(?: hours?)?");

  Command set() {
    if (words.take("session", "characteristics", "as", "transaction")) {
      return new Command.SetModes(modes("default_"), Scope.SESSION);
    }
    Scope scope = words.take("local") ? Scope.TRANSACTION : Scope.SESSION;
    words.take("session");
    if (words.take("transaction")) {
      return new Command.SetModes(modes(""), Scope.TRANSACTION);
    } else if (words.take("role")) {
      return viewer(KnownSettings.ROLE, scope);
    } else if (words.take("authorization") || words.take("session", "authorization")) {
      return viewer(KnownSettings.SESSION_USER, scope);
    } else if (words.take("time", "zone")) {
      return new Command.Set(KnownSettings.TIME_ZONE, zone(), scope, "SET");
    } else if (words.take("names")) {
      return new Command.Set(KnownSettings.ENCODING, values(), scope, "SET");
    } else if (words.take("schema")) {
      return new Command.Set("search_path", values(), scope, "SET");
    }
    String name = name();
    if (!words.takeAny("to", "=")) {
      throw words.unexpected();
    }
    return new Command.Set(name, values(), scope, "SET");
  }

  Command reset() {
    if (words.take("all")) {
      return new Command.ResetAll();
    }
    return new Command.Set(name(), null, Scope.SESSION, "RESET");
  }

  Command show() {
    return new Command.Show(words.take("all") ? null : name());
  }

  /** After {@code set_config(}. */
  Command setConfig() {
    Command.Argument name = argument(",");
    Command.Argument value = argument(",");
    Command.Argument isLocal = argument(")");
    String label = words.take("as") ? words.name() : "set_config";
    return new Command.SetConfig(name, value, isLocal, label);
  }

  private Command.Argument argument(String closer) {
    Command.Argument argument =
        words.isAt(Token.Kind.PARAMETER)
            ? new Command.Argument(null, words.parameter())
            : new Command.Argument(words.take("null") ? null : words.value(), 0);
    if (words.take("::")) {
      words.type();
    }
    words.expect(closer);
    return argument;
  }

  Map<String, String> modes(String prefix) {
    Map<String, String> modes = new HashMap<>();
    while (!words.isAtEnd()) {
      if (words.take("isolation", "level")) {
        String level = words.name();
        modes.put(
            prefix + "transaction_isolation",
            level.equals("serializable") ? level : level + " " + words.name());
      } else if (words.take("read", "only")) {
        modes.put(prefix + "transaction_read_only", "on");
      } else if (words.take("read", "write")) {
        modes.put(prefix + "transaction_read_only", "off");
      } else if (!words.takeAny(",", "deferrable") && !words.take("not", "deferrable")) {
        throw words.unexpected();
      }
    }
    return modes;
  }

  private Command viewer(String setting, Scope scope) {
    words.takeAny("to", "=");
    return new Command.Set(setting, words.take("default") ? null : words.value(), scope, "SET");
  }

  private String name() {
    if (words.take("time", "zone")) {
      return KnownSettings.TIME_ZONE;
    } else if (words.take("transaction", "isolation", "level")) {
      return "transaction_isolation";
    } else if (words.take("session", "authorization")) {
      return KnownSettings.SESSION_USER;
    }
    var name = new StringBuilder(words.name());
    while (words.take(".")) {
      name.append('.').append(words.name());
    }
    return name.toString();
  }

  private @Nullable String values() {
    if (words.take("default")) {
      return null;
    }
    var list = new StringBuilder(words.value());
    while (words.take(",")) {
      list.append(", ").append(words.value());
    }
    return list.toString();
  }

  private @Nullable String zone() {
    if (words.takeAny("local", "default")) {
      return null;
    } else if (!words.take("interval")) {
      return words.value();
    }
    String text = words.value();
    if (words.take("hour")) {
      words.take("to", "minute");
    }
    // An interval counts east of Greenwich, and the text of a zone west.
    Matcher offset = INTERVAL.matcher(text);
    return offset.matches()
        ? (offset.group(1).equals("-") ? "+" : "-")
            + offset.group(2)
            + ":"
            + Objects.requireNonNullElse(offset.group(3), "00")
        : text;
  }
}

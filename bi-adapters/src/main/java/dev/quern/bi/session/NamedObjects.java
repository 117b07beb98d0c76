package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The prepared statements or the portals of one connection. The unnamed one is under "". */
final class NamedObjects<T> {
  private static final int MOST = 10_000;

  private final Map<String, T> byName = new HashMap<>();
  private final String kind;
  private final SqlState ifMissing;
  private final SqlState ifTaken;
  private final Consumer<T> close;

  NamedObjects(String kind, SqlState ifMissing, SqlState ifTaken, Consumer<T> close) {
    this.kind = kind;
    this.ifMissing = ifMissing;
    this.ifTaken = ifTaken;
    this.close = close;
  }

  T get(String name) {
    T found = byName.get(name);
    if (found == null) {
      throw new PgException(ifMissing, kind + " \"" + name + "\" does not exist");
    }
    return found;
  }

  Collection<T> all() {
    return byName.values();
  }

  void add(String name, T value) {
    if (name.isEmpty()) {
      remove(name);
    } else if (byName.containsKey(name)) {
      throw new PgException(ifTaken, kind + " \"" + name + "\" already exists");
    } else if (byName.size() >= MOST) {
      throw new PgException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a connection may have at most " + MOST + " " + kind + "s");
    }
    byName.put(name, value);
  }

  void remove(String name) {
    Optional.ofNullable(byName.remove(name)).ifPresent(close);
  }

  void removeIf(Predicate<T> test) {
    for (Iterator<T> values = byName.values().iterator(); values.hasNext(); ) {
      T value = values.next();
      if (test.test(value)) {
        values.remove();
        close.accept(value);
      }
    }
  }

  /** Removes an entry, as DEALLOCATE and CLOSE do. A null name stands for all. */
  void drop(@Nullable String name) {
    if (name == null) {
      removeIf(any -> true);
    } else {
      var unused = get(name);
      remove(name);
    }
  }
}

package dev.quern.rewriter.function;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Functions and operators that are written in Java, by name. */
final class FunctionRegistry {
  private final Map<String, Rewrite> rewrites = new HashMap<>();

  void add(String name, Rewrite rewrite) {
    rewrites.put(name, rewrite);
  }

  void add(List<String> aliases, Rewrite rewrite) {
    aliases.forEach(name -> add(name, rewrite));
  }

  @Nullable Rewrite find(String name) {
    return rewrites.get(name);
  }

  Set<String> names() {
    return rewrites.keySet();
  }
}

package dev.quern.model.yaml;

import dev.quern.model.view.JoinDefinition;
import dev.quern.model.view.JoinDefinition.Cardinality;
import dev.quern.model.view.Snippet;
import java.util.List;
import java.util.Optional;

/** Reads {@code joins}, to any depth. */
final class JoinReader {
  private static final AllowedKeys JOIN =
      AllowedKeys.of("a join", "name", "source", "on", "using", "cardinality", "rely", "joins");
  private static final AllowedKeys RELY = AllowedKeys.of("'rely'", "at_most_one_match");

  private JoinReader() {}

  static List<JoinDefinition> joinsOf(YamlMapping parent) {
    UniqueNames siblings = new UniqueNames();
    return parent.each("joins", JOIN, join -> join(join, siblings));
  }

  private static Optional<JoinDefinition> join(YamlMapping join, UniqueNames siblings) {
    Optional<Snippet> name = join.uniqueName(siblings);
    if (name.filter(found -> found.text().equalsIgnoreCase("source")).isPresent()) {
      join.faultAt("name", "a join cannot be named 'source', which means the view's own source");
      name = Optional.empty();
    }
    Optional<Snippet> source = join.require("source").flatMap(YamlValue::sql);
    Optional<Snippet> on = join.get("on").flatMap(YamlValue::sql);
    List<Snippet> using = join.names("using");
    join.requireAny("'on' or 'using'", "on", "using");
    if (on.isPresent() && !using.isEmpty()) {
      join.faultAt("using", "a join takes 'on' or 'using', not both");
    }
    Cardinality cardinality =
        join.choice("cardinality", Cardinality.class).orElse(Cardinality.MANY_TO_ONE);
    boolean reliesOnOneMatch =
        join.block("rely", RELY)
            .flatMap(rely -> rely.get("at_most_one_match", Scalars::flag))
            .orElse(false);
    List<JoinDefinition> nested = joinsOf(join);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new JoinDefinition(
            name.get(),
            source.orElseGet(join::unreadable),
            using.isEmpty() ? on.orElseGet(join::unreadable) : on.orElse(null),
            on.isPresent() ? List.of() : using,
            cardinality,
            reliesOnOneMatch,
            nested));
  }
}

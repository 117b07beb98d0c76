package dev.quern.migration.conversion;

import static java.util.stream.Collectors.joining;

import dev.quern.migration.imports.Term;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.rewriter.syntax.Form;
import dev.quern.sql.Language;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dimensions and measures of a draft. Each expression is defined once. A further name that some
 * table has for it refers to that definition, so every old column keeps its name where it can.
 */
final class DraftColumns {
  private record Entry(String name, Term term) {}

  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final TermNamer namer;

  DraftColumns(TermNamer namer) {
    this.namer = namer;
  }

  /**
   * Defines a column of an old table. If its name already means something else, the table's name is
   * put before it.
   */
  String named(String wanted, String table, Term term) {
    return define(List.of(wanted, table + "_" + wanted), term);
  }

  /** Returns the first name that the term has, or else defines it under a new one. */
  String nameOf(Term term) {
    return find(entries.values(), term).orElseGet(() -> define(List.of(namer.of(term)), term));
  }

  private String define(List<String> candidates, Term term) {
    Function<String, Entry> claim =
        name -> entries.computeIfAbsent(key(name), free -> new Entry(name, term));
    Predicate<String> fits = name -> claim.apply(name).term.value().equals(term.value());
    return claim.apply(DraftNames.firstFree(candidates, fits)).name;
  }

  String yaml() {
    return section("dimensions", entries.values().stream().filter(it -> !it.term.aggregates()))
        + section(
            "measures",
            // Formulas come after the plain aggregates, which they may then refer to.
            entries.values().stream()
                .filter(it -> it.term.aggregates())
                .sorted(Comparator.comparing(it -> !(it.term.form() instanceof Form.Aggregation))));
  }

  private String section(String key, Stream<Entry> members) {
    List<Entry> earlier = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (Entry entry : members.toList()) {
      String sql =
          new TermWriter(Language.DEFINITION, part -> reference(part, entry, earlier))
              .write(entry.term);
      text.append(TableDraft.entry(entry.name, sql));
      if (repeatsJoinedValues(entry.term, earlier)) {
        text.append("    per: source\n");
      }
      earlier.add(entry);
    }
    return text.isEmpty() ? "" : "\n" + key + ":\n" + text;
  }

  /**
   * Returns whether an aggregate that is written out takes its value only from joins. SQL counts
   * that once for each joined row, which a measure has to say.
   */
  private static boolean repeatsJoinedValues(Term term, List<Entry> earlier) {
    if (find(earlier, term).isPresent()) {
      return false;
    }
    if (!(term.form() instanceof Form.Aggregation)) {
      return term.operands().stream().anyMatch(part -> repeatsJoinedValues(part, earlier));
    }
    return term.value().find(Aggregate.class).stream()
        .filter(aggregate -> !aggregate.ignoresRepeats())
        .map(Aggregate::valueColumns)
        .anyMatch(read -> !read.isEmpty() && read.stream().noneMatch(it -> it.path().isEmpty()));
  }

  private @Nullable String reference(Term part, Entry user, List<Entry> earlier) {
    Optional<String> known = find(earlier, part).map(DefinitionNames::written);
    if (known.isPresent() && part.aggregates()) {
      return "MEASURE(" + known.get() + ")";
    } else if (known.isPresent() && part.equals(user.term)) {
      return known.get();
    }
    if (!(part.value() instanceof SourceColumn column)) {
      return null;
    }
    Entry namesake = entries.get(key(column.name()));
    boolean isHidden = namesake != null && !namesake.term.value().equals(column);
    List<String> table = column.path().isEmpty() && isHidden ? List.of("source") : column.path();
    return Stream.concat(table.stream(), Stream.of(column.name()))
        .map(DefinitionNames::written)
        .collect(joining("."));
  }

  private static Optional<String> find(Collection<Entry> among, Term term) {
    return among.stream()
        .filter(it -> it.term.value().equals(term.value()))
        .map(Entry::name)
        .findFirst();
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}

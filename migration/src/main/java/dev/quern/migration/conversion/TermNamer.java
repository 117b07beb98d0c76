package dev.quern.migration.conversion;

import static java.util.Map.entry;

import dev.quern.migration.imports.Term;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.sql.Language;
import java.util.List;
import java.util.Map;

/** Makes up names for what the queries leave unnamed, such as {@code quantity_below_24}. */
record TermNamer(JoinTree joins) {
  private static final int LONGEST = 48;
  private static final Map<String, String> BETWEEN_OPERANDS =
      Map.ofEntries(
          entry("=", "is"),
          entry("<>", "is_not"),
          entry("<", "below"),
          entry("<=", "up_to"),
          entry(">", "above"),
          entry(">=", "from"),
          entry("+", "plus"),
          entry("-", "minus"),
          entry("*", "times"),
          entry("/", "per"),
          entry("AND", "and"),
          entry("OR", "or"),
          entry("LIKE", "like"));

  String of(Term term) {
    String name = DraftNames.plain(spelt(term));
    int cut = name.lastIndexOf('_', LONGEST);
    return name.length() <= LONGEST || cut < 0 ? name : name.substring(0, cut);
  }

  private String spelt(Term term) {
    if (term.value() instanceof SourceColumn column) {
      String stem = joins.stem(column);
      String join = join(column);
      return stem.startsWith(join.replaceFirst("s$", "")) ? stem : join + " " + stem;
    } else if (term.value().equals(Aggregate.ROW_COUNT)) {
      return "row_count";
    } else if (term.form() == null) {
      // A keyword before the quotes, such as DATE, would add nothing to a name.
      String constant = LiteralWriter.write(term.value(), Language.QUERY);
      return constant.endsWith("'") ? constant.substring(constant.indexOf('\'')) : constant;
    } else if (term.is("IS NOT NULL")
        && term.operand(0).value() instanceof SourceColumn key
        && !key.path().isEmpty()) {
      return "has " + join(key);
    }
    List<String> operands = term.operands().stream().map(this::spelt).toList();
    if (term.is("date_trunc", "date_part")) {
      return operands.get(1) + " " + operands.get(0) + (term.is("date_trunc") ? " start" : "");
    } else if (term.is("IN", "BETWEEN", "IS NULL")) {
      String rest = String.join(" ", operands.subList(1, operands.size()));
      return operands.get(0) + " " + term.function() + " " + rest;
    } else if (term.is("<", ">") && term.operand(0).type().isTemporal()) {
      return String.join(term.is("<") ? " before " : " after ", operands);
    }
    String infix = BETWEEN_OPERANDS.get(term.function());
    return infix != null
        ? String.join(" " + infix + " ", operands)
        : term.function().replace("engine.", "") + " " + String.join(" ", operands);
  }

  private static String join(SourceColumn column) {
    return column.path().isEmpty() ? "" : column.path().get(column.path().size() - 1);
  }
}

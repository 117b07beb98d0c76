package dev.quern.rewriter.function;

import com.google.common.collect.Sets;
import java.util.Set;

/** Groups of function names that the typing rules treat alike. */
public final class OperatorGroups {
  static final Set<String> COMPARISONS =
      Set.of("=", "<>", "<", "<=", ">", ">=", "IN", "BETWEEN", "IS NOT DISTINCT FROM");

  /** These return one of their operands, and so have the operands' type. */
  static final Set<String> CHOICES = Set.of("CASE", "coalesce", "nullif", "greatest", "least");

  /** These return an element of an array. */
  static final Set<String> ELEMENTS = Set.of("[]", "get", "element_at", "try_element_at");

  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");
  private static final Set<String> OTHER_TESTS =
      Set.of("BETWEEN SYMMETRIC", "IS NULL", "IS NOT NULL", "isnull", "isnotnull");
  private static final Set<String> OTHER_CHOICES =
      Set.of("if", "iff", "nvl", "nvl2", "ifnull", "decode");

  /** These only test or pick their operands, and never look at the characters of a text. */
  static final Set<String> TESTS_AND_CHOICES =
      Sets.union(Sets.union(COMPARISONS, OTHER_TESTS), Sets.union(CHOICES, OTHER_CHOICES));

  private OperatorGroups() {}

  /** Returns whether an operand of unknown type takes the type of the others. */
  public static boolean unifiesOperands(String name) {
    return COMPARISONS.contains(name) || CHOICES.contains(name) || ARITHMETIC.contains(name);
  }
}

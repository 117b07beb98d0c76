package dev.quern.sql;

import dev.quern.sql.SqlParser.ParenthesizedContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;

/** Finds nodes in a syntax tree. */
public final class ParseTrees {
  private ParseTrees() {}

  /** Returns what an expression is within its parentheses and the rules that only wrap it. */
  public static ParserRuleContext unwrap(ParserRuleContext expression) {
    if (expression instanceof ParenthesizedContext parenthesized
        && parenthesized.list().getChildCount() == 1) {
      return unwrap(parenthesized.list());
    }
    return !(expression instanceof SqlParser.PrimaryContext)
            && expression.getChildCount() == 1
            && expression.getChild(0) instanceof ParserRuleContext only
        ? unwrap(only)
        : expression;
  }

  /** Returns the nodes of a class at or below a root, in the order of the text. */
  public static <T extends ParseTree> List<T> findAll(ParseTree root, Class<T> type) {
    List<T> found = new ArrayList<>();
    Deque<ParseTree> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      ParseTree node = pending.pop();
      if (type.isInstance(node)) {
        found.add(type.cast(node));
      }
      for (int i = node.getChildCount() - 1; i >= 0; i--) {
        pending.push(node.getChild(i));
      }
    }
    return found;
  }
}

package dev.quern.rewriter.function;

import dev.quern.model.access.Identity;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.Operator.OfViewer.Fact;
import dev.quern.rewriter.algebra.QueryErrors;
import java.util.List;

/** The functions that return facts about the viewer. */
final class ViewerFunctions {
  private ViewerFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("current_user", args -> ask(args.expect(0), Fact.NAME, ""));
    functions.add(
        List.of("is_member", "is_account_group_member"),
        args -> ask(args.expect(1), Fact.MEMBERSHIP, args.constantText(0)));

    functions.add(
        "user_attribute", args -> ask(args.expect(1), Fact.ATTRIBUTE, args.constantText(0)));
  }

  private static Expr ask(Arguments args, Fact fact, String key) {
    DataType type = fact == Fact.MEMBERSHIP ? DataType.BOOLEAN : DataType.TEXT;
    Call question = new Call(new Operator.OfViewer(fact, key), List.of(), type);
    Identity viewer = args.environment().viewer();
    if (viewer == null) {
      return question;
    }
    if (fact == Fact.ATTRIBUTE && viewer.attribute(key).size() > 1) {
      throw QueryErrors.unsupported(
          "Attribute '" + key + "' has several values, which only a view's definition can match");
    }
    return ViewerFolding.of(viewer, args.zone()).fold(question);
  }
}

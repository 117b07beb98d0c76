package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import com.google.common.collect.Sets;
import dev.quern.model.error.Fault;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.ModelDefinition.Dialect;
import dev.quern.model.view.ModelDefinition.Member;
import dev.quern.model.view.ModelDefinition.Sql;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.syntax.StandardSql;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Compiles a model's fields or metrics, each once and when it is first needed, so that they may
 * read each other in any order. An invalid one becomes a refusal, and is reported as a warning.
 *
 * <p>Members are told apart by identity, since two datasets may declare equal ones.
 */
final class ModelMembers {
  private final String kind;
  private final SqlEnvironment environment;
  private final FaultCollector faults;
  private final IdentityHashMap<Member, Expr> compiled = new IdentityHashMap<>();
  private final Set<Member> inProgress = Sets.newIdentityHashSet();

  ModelMembers(String kind, SqlEnvironment environment, FaultCollector faults) {
    this.kind = kind;
    this.environment = environment;
    this.faults = faults;
  }

  /** Returns the value, after checking that it needs nothing invalid. */
  static Expr valid(Expr value) {
    Optional<String> reason = Operator.Refusal.firstIn(List.of(value));
    if (reason.isPresent()) {
      throw invalidDefinition(reason.get());
    }
    return value;
  }

  /**
   * Returns a member's value.
   *
   * @param name what messages call it
   * @param isName whether a word is a name, which must not be mistaken for a string
   */
  Expr value(
      String name,
      Member member,
      Predicate<String> isName,
      Function<DefinitionExpression, Expr> typing) {
    Expr known = compiled.get(member);
    if (known != null) {
      return known;
    }
    if (!inProgress.add(member)) {
      throw invalidDefinition("%s '%s' is defined through itself".formatted(kind, name));
    }
    try {
      Expr value =
          compile(
              name,
              member,
              text -> typing.apply(new DefinitionExpression(text, isName, environment)));
      compiled.put(member, value);
      return value;
    } finally {
      inProgress.remove(member);
    }
  }

  private Expr compile(String name, Member member, Function<String, Expr> typing) {
    if (member.expression() instanceof ModelDefinition.Unreadable unreadable) {
      return refusal(name, member, unreadable.fault());
    }
    Sql sql = (Sql) member.expression();
    String text = sql.text().text();
    FaultCollector own = new FaultCollector();
    return own.attempt(
            sql.text(),
            () ->
                typing.apply(
                    sql.dialect() == Dialect.STANDARD ? StandardSql.expression(text) : text))
        .orElseGet(() -> refusal(name, member, own.all().get(0)));
  }

  private Expr refusal(String name, Member member, Fault fault) {
    String subject = kind + " '" + name + "' is invalid";
    faults.warn(fault.location(), subject + ", so queries of it fail: " + fault.message());
    return Operator.Refusal.of(
        subject + " (" + fault.location() + "): " + fault.message(), member.declaredType());
  }
}

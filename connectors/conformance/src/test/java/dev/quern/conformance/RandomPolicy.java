package dev.quern.conformance;

import static java.util.stream.Collectors.joining;

import dev.quern.model.access.Identity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** A row filter and masks for a {@link RandomWorld}'s view, with the same rule written in Java. */
record RandomPolicy(String sql, BiPredicate<Identity, RandomPolicy.Sale> admits) {
  /** The raw values that the rules read. */
  static final String RAW_VIEW =
      """
      source: sales
      joins:
        - name: buyer
          source: buyers
          on: buyer.id = source.buyer_id
          joins: [{name: town, source: towns, on: town.id = buyer.town_id}]
      dimensions: [{expr: source.id}, {expr: channel}, {expr: buyer_id}, {expr: buyer.town.region}]
      """;

  record Sale(Object id, Object channel, Object buyer, Object region) {}

  private static final List<RandomPolicy> RULES =
      List.of(
          new RandomPolicy(
              "region = user_attribute('region')",
              (user, sale) -> has(user, "region", sale.region)),
          new RandomPolicy(
              "buyer_id IN (user_attribute('buyer'), 9)",
              (user, sale) -> has(user, "buyer", sale.buyer) || Long.valueOf(9).equals(sale.buyer)),
          new RandomPolicy(
              "source.channel = current_user()", (user, sale) -> user.name().equals(sale.channel)),
          new RandomPolicy(
              "region != user_attribute('region')",
              (user, sale) ->
                  sale.region != null
                      && !user.attribute("region").isEmpty()
                      && !has(user, "region", sale.region)),
          new RandomPolicy(
              "CASE WHEN user_attribute('buyer') IS NULL THEN is_member('pii') ELSE region IS NULL END",
              (user, sale) ->
                  user.attribute("buyer").isEmpty()
                      ? user.roles().contains("pii")
                      : sale.region == null),
          new RandomPolicy(
              "is_member('finance')", (user, sale) -> user.roles().contains("finance")));

  static RandomPolicy of(Dice dice) {
    RandomPolicy a = dice.of(RULES);
    RandomPolicy b = dice.of(RULES);
    return dice.oneIn(4)
        ? new RandomPolicy("(" + a.sql + ") AND (" + b.sql + ")", a.admits.and(b.admits))
        : new RandomPolicy("(" + a.sql + ") OR (" + b.sql + ")", a.admits.or(b.admits));
  }

  static Identity user(Dice dice) {
    return new Identity(
        dice.of("web", "shop", "x' OR ''='"),
        Set.copyOf(dice.some(List.of("finance", "pii", "guest"), 0, 2)),
        Map.of(
            "region", dice.some(List.of("north", "south", "North", "%"), 0, 3),
            "buyer", dice.some(List.of("0", "1", "2", "3", "two"), 0, 3)));
  }

  /** Returns the view with a mask on a dimension and one inside a measure. */
  static String masked(String view) {
    return view.replaceFirst(
            "(name: channel, expr: \")(.*)\"", "$1IF(is_member('pii'), $2, 'web')\"")
        .replaceFirst(
            "(name: total, expr: \"SUM\\()(.*)\\)\"",
            "$1CASE WHEN is_member('pii') THEN $2 END)\"");
  }

  String governing(String view) {
    return view + "access: {row_filter: \"" + sql + "\"}\n";
  }

  /** Returns a view with no policy, whose source has only the user's rows. */
  String reference(String view, Identity user, List<Sale> sales) {
    String ids =
        sales.stream()
            .filter(sale -> admits.test(user, sale))
            .map(sale -> ", " + sale.id)
            .collect(joining("", "id IN (-1", ")"));
    return view.substring(0, view.indexOf("materialization:"))
        .replaceFirst("^source: sales", "source: \"SELECT * FROM sales WHERE true\"")
        .replaceFirst("\"\n", " AND " + ids + "\"\n")
        .replace("is_member('pii')", String.valueOf(user.roles().contains("pii")));
  }

  private static boolean has(Identity user, String attribute, Object value) {
    return value != null && user.attribute(attribute).contains(value.toString());
  }
}

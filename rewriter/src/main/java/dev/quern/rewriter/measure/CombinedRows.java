package dev.quern.rewriter.measure;

import static java.util.stream.Collectors.joining;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.rollup.Components;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Answers what a query asks of a combined view besides its measures: rows, groups, and aggregates
 * of dimensions.
 */
final class CombinedRows {
  private final MetricQuery query;
  private final CombinedSource source;
  private final Decomposition decomposition;

  CombinedRows(MetricQuery query, Decomposition decomposition) {
    this.query = query;
    this.source = query.view().combined().orElseThrow();
    this.decomposition = decomposition;
  }

  /** Lists the rows of each part that has all the columns. */
  Relation list() {
    if (query.filters().contains(Literal.FALSE)) {
      // Tools ask for no rows to learn the columns, of which no part may have all.
      List<Literal> nulls =
          query.groups().stream().map(value -> Literal.nullOf(value.type())).toList();
      return new Relation.OneRow().filter(Literal.FALSE).project(nulls);
    }
    return stacked(anchors(query.groups(), query), query);
  }

  /** Returns the query's groups, with the values of its formulas, which are aggregates. */
  List<Piece> aggregate() {
    if (query.formulas().isEmpty()) {
      return anchors(query.groups(), query).stream()
          .map(part -> new Piece(answerIn(part, query), List.of()))
          .toList();
    }
    Map<List<String>, List<Expr>> byAnchors = new LinkedHashMap<>();
    for (Expr term : query.formulas()) {
      List<Expr> args = ((Aggregate) term).args();
      List<Expr> read = Expr.findIn(args, SourceColumn.class).isEmpty() ? query.groups() : args;
      List<String> names =
          anchors(read, query.computing(List.of(term))).stream().map(MetricView::name).toList();
      byAnchors.computeIfAbsent(names, key -> new ArrayList<>()).add(term);
    }
    List<Piece> pieces = new ArrayList<>();
    byAnchors.forEach(
        (names, terms) ->
            pieces.add(
                new Piece(
                    aggregate(
                        names.stream().flatMap(name -> source.part(name).stream()).toList(), terms),
                    terms)));
    return pieces;
  }

  private Relation aggregate(List<MetricView> parts, List<Expr> terms) {
    if (parts.size() == 1) {
      return answerIn(parts.get(0), query.computing(terms));
    }
    if (terms.stream().allMatch(term -> Components.mergesAlone((Aggregate) term))) {
      return merged(parts, terms);
    }
    List<Expr> inputs =
        Stream.concat(
                query.groups().stream(),
                terms.stream().flatMap(term -> ((Aggregate) term).inputs().stream()))
            .distinct()
            .toList();
    boolean needsEachRow =
        !terms.stream().allMatch(term -> ((Aggregate) term).ignoresRepeats()) || inputs.isEmpty();
    Relation rows =
        stacked(parts, needsEachRow ? query.listing(inputs) : query.grouping(inputs, List.of()));
    UnaryOperator<Expr> field =
        input -> inputs.contains(input) ? rows.field(inputs.indexOf(input)) : input;
    return rows.aggregate(
        query.groups().stream().map(field).toList(),
        terms.stream().map(term -> term.mapChildren(field)).toList());
  }

  /** Aggregates in each part first, so that its rollups can answer. */
  private Relation merged(List<MetricView> parts, List<Expr> terms) {
    Relation rows = stacked(parts, query.computing(terms));
    int groups = query.groups().size();
    Function<Aggregate, Field> field = term -> rows.field(groups + terms.indexOf(term));
    return rows.aggregate(
        rows.fields().subList(0, groups),
        terms.stream().map(term -> Components.merged((Aggregate) term, field)).toList());
  }

  private Relation answerIn(MetricView part, MetricQuery asked) {
    return decomposition.answer(decomposition.inPart(part, asked));
  }

  private Relation stacked(List<MetricView> parts, MetricQuery asked) {
    List<Relation> rows = parts.stream().map(part -> answerIn(part, asked)).toList();
    return Relation.unionAll(rows);
  }

  /**
   * Returns the parts whose rows answer a query. They have all the dimensions that it reads. In a
   * model it is one part, and one of the {@code values} is its own field.
   */
  private List<MetricView> anchors(List<Expr> values, MetricQuery asked) {
    List<Expr> all =
        asked.expressions().stream().filter(each -> !asked.restrictions().contains(each)).toList();
    List<MetricView> homes =
        source.homesOf(Expr.findIn(values, SourceColumn.class).isEmpty() ? all : values);
    List<MetricView> candidates = homes.isEmpty() ? source.parts() : homes;
    List<MetricView> able =
        candidates.stream().filter(part -> CombinedSource.canBind(all, part)).toList();
    if (able.isEmpty()) {
      List<Expr> bound =
          candidates.stream()
              .flatMap(part -> all.stream().map(each -> CombinedSource.bind(each, part)))
              .toList();
      throw QueryErrors.invalidQuery(
          "No part of view '%s' has a row for each combination of %s; ask for fewer of them, or add a measure. %s"
              .formatted(
                  query.view().name(),
                  String.join(", ", names(all)),
                  query.view().refusalIn(bound).orElse(""))
              .strip());
    }
    if (source.homes().isEmpty() || able.size() == 1) {
      return able;
    }
    throw QueryErrors.invalidQuery(
        homes.isEmpty()
            ? "The query names no field of model '%s', so it could mean the rows of any dataset; ask for a metric or a field"
                .formatted(query.view().name())
            : "The query could mean the rows of %s, which reach each other; add a metric of one"
                .formatted(able.stream().map(MetricView::name).collect(joining(" or "))));
  }

  private static List<String> names(List<Expr> exprs) {
    return Expr.findIn(exprs, SourceColumn.class).stream().map(SourceColumn::name).toList();
  }
}

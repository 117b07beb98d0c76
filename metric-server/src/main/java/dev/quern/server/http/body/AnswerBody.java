package dev.quern.server.http.body;

import dev.quern.server.query.Answer;
import dev.quern.server.query.ResultHeader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to a query. */
public record AnswerBody(
    List<ResultColumn> columns,
    List<@Nullable Object[]> rows,
    boolean cached,
    List<String> notices,
    List<RouteBody> routes,
    String queryId) {

  /** A column, with a type such as {@code decimal(15,2)}. */
  public record ResultColumn(String name, String type) {}

  public static AnswerBody of(Answer answer, String queryId) {
    ResultHeader header = answer.header();
    return new AnswerBody(
        header.columns().stream()
            .map(column -> new ResultColumn(column.name(), column.type().shownName()))
            .toList(),
        answer.rows(),
        header.source() == ResultHeader.Source.CACHE,
        header.notices(),
        header.routes().stream().map(RouteBody::of).toList(),
        queryId);
  }
}

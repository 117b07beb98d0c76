package dev.quern.bench;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.bench.SoakProject.Question;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One connection of the soak. A direct one uses neither the cache nor rollups. */
interface SoakClient extends AutoCloseable {
  /** Returns the rows, or empty if the server said that it is overloaded. */
  Optional<List<List<Long>>> ask(Question question)
      throws IOException, InterruptedException, SQLException;

  @Override
  default void close() throws SQLException {}

  /** Prepared statements over the PostgreSQL protocol. */
  record Wire(Connection connection) implements SoakClient {
    static Wire on(Connection connection, boolean isDirect) throws SQLException {
      if (isDirect) {
        new JdbcClient(connection)
            .execute("SET quern.cache = off; SET quern.materializations = off");
      }
      return new Wire(connection);
    }

    @Override
    public Optional<List<List<Long>>> ask(Question question) throws SQLException {
      try (PreparedStatement statement = connection.prepareStatement(question.sql())) {
        statement.setInt(1, question.most());
        ResultSet result = statement.executeQuery();
        List<List<Long>> rows = new ArrayList<>();
        while (result.next()) {
          rows.add(
              List.of(result.getLong(1), result.getLong(2), result.getLong(3), result.getLong(4)));
        }
        return Optional.of(rows);
      } catch (SQLException e) {
        if (String.valueOf(e.getSQLState()).startsWith("53")) {
          return Optional.empty();
        }
        throw e;
      }
    }

    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }

  /** {@code POST /sql} on a connection that is kept open. */
  record Http(HttpClient client, HttpRequest.Builder request, boolean isDirect)
      implements SoakClient {
    private static final ObjectMapper JSON = new ObjectMapper();

    static HttpClient newClient() {
      return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    @Override
    public Optional<List<List<Long>>> ask(Question question)
        throws IOException, InterruptedException {
      String body =
          JSON.createObjectNode()
              .put("sql", question.sql())
              .put("cache", !isDirect)
              .put("materializations", !isDirect)
              .putPOJO("params", List.of(question.most()))
              .toString();
      var response =
          client.send(request.POST(BodyPublishers.ofString(body)).build(), BodyHandlers.ofString());
      JsonNode answer = JSON.readTree(response.body());
      if (Set.of("OVERLOADED", "TOO_MANY_QUERIES").contains(answer.at("/error/code").asText())) {
        return Optional.empty();
      }
      if (response.statusCode() != 200) {
        throw new IOException(response.statusCode() + " " + response.body());
      }
      return Optional.of(JSON.convertValue(answer.get("rows"), new TypeReference<>() {}));
    }
  }
}

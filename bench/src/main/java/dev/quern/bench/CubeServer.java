package dev.quern.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import dev.quern.testing.ScratchDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cube on the same PostgreSQL tables, with the same rollups. It is installed under {@code target}.
 */
final class CubeServer implements AutoCloseable {
  static final String VERSION = "0.35.81";
  private static final Path HOME = Tpch.HOME.resolve("cube-" + VERSION);
  private static final String API = "/cubejs-api/v1";
  private static final String MONTH = "ship_month";

  private final int port = ChildProcess.freePort();
  private final ScratchDatabase database;
  private final ChildProcess process;

  CubeServer(ScratchDatabase database) throws IOException, InterruptedException, SQLException {
    this.database = database;
    install();
    Files.writeString(HOME.resolve("server.js"), resource("server.js"));
    String rollups =
        SalesRollup.DECLARED.stream().map(CubeServer::declaration).collect(joining("\n"));
    Files.writeString(
        Files.createDirectories(HOME.resolve("model")).resolve("sales.js"),
        resource("sales.js").replace("@LINES@", SalesRollup.LINES).replace("@ROLLUPS@", rollups));
    ProcessBuilder node = new ProcessBuilder("node", "server.js").directory(HOME.toFile());
    try (Connection connection = database.connect()) {
      URI server = URI.create(connection.getMetaData().getURL().substring("jdbc:".length()));
      String login = connection.getMetaData().getUserName() + "@" + server.getAuthority();
      Map<String, String> environment = node.environment();
      environment.put("NODE_ENV", "production");
      environment.put("PORT", Integer.toString(port));
      environment.put("DATABASE_URL", "postgresql://" + login + server.getPath());
      environment.put("SOURCE_SCHEMA", database.schema());
      environment.put("ROLLUP_SCHEMA", rollupSchema());
    }
    process = new ChildProcess(node, HOME.resolve("server.log"));
    process.awaitReady(port, API + "/meta");
  }

  static boolean canBeInstalled() throws InterruptedException {
    try {
      return !ChildProcess.output("npm", "--version").isEmpty();
    } catch (IOException e) {
      return false;
    }
  }

  private static void install() throws IOException, InterruptedException {
    Path done = Files.createDirectories(HOME).resolve("complete");
    if (!Files.exists(done)) {
      ChildProcess.output(
          "npm",
          "install",
          "--prefix=" + HOME,
          "--ignore-scripts",
          "--no-audit",
          "--no-fund",
          "@cubejs-backend/server-core@" + VERSION,
          "@cubejs-backend/postgres-driver@" + VERSION,
          "express@4");
      Files.createFile(done);
    }
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(
        Resources.getResource(CubeServer.class, "cube/" + name), StandardCharsets.UTF_8);
  }

  private static String declaration(SalesRollup rollup) {
    return "%s: { external: false, dimensions: %s, %s measures: [revenue, units, lines, discounts, returned_lines, late_lines, promo_revenue] },"
        .formatted(
            rollup.name(),
            rollup.dimensions().stream().filter(name -> !name.equals(MONTH)).toList(),
            rollup.dimensions().contains(MONTH)
                ? "timeDimension: " + MONTH + ", granularity: 'month',"
                : "");
  }

  private String rollupSchema() {
    return database.schema() + "_cube";
  }

  /** Asks until the rollups are built, and fails unless each question's SQL reads one. */
  void buildRollups(List<TileQuery> questions) throws IOException, SQLException {
    try (KeepAliveClient http = new KeepAliveClient(port)) {
      for (TileQuery question : questions) {
        String request = request(question);
        String sql = http.json("POST", API + "/sql", request).at("/sql/sql/0").asText();
        if (!sql.contains(rollupSchema() + ".sales_") || sql.contains("lineitem")) {
          throw new IllegalStateException("Cube uses no rollup for " + request + ": " + sql);
        }
        JsonNode answer;
        do {
          answer = http.json("POST", API + "/load", request);
        } while (answer.path("error").asText().equals("Continue wait"));
      }
    }
    try (JdbcClient postgres = new JdbcClient(database.connect())) {
      String tables = "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables";
      for (var table : postgres.rows(tables + " WHERE schemaname = '" + rollupSchema() + "'")) {
        postgres.execute("VACUUM ANALYZE " + table.get(0));
      }
    }
  }

  Contender http() {
    return new Contender(
        "Cube " + VERSION + ", HTTP",
        () -> KeepAliveClient.client(port, API + "/load", CubeServer::rows),
        CubeServer::request);
  }

  private static String request(TileQuery question) {
    ObjectNode query = KeepAliveClient.JSON.createObjectNode();
    ArrayNode order = query.putArray("order");
    if (question.top() > 0) {
      query.put("limit", question.top());
      order.addArray().add(member(question.metrics().get(0).id())).add("desc");
    }
    question.metrics().forEach(metric -> query.withArray("measures").add(member(metric.id())));
    for (String group : question.groups()) {
      order.addArray().add(member(group)).add("asc");
      if (!group.equals(MONTH)) {
        query.withArray("dimensions").add(member(group));
      }
    }
    for (Filter filter : question.filters()) {
      if (filter instanceof Filter.Months months) {
        ObjectNode time =
            query.withArray("timeDimensions").addObject().put("dimension", member(MONTH));
        time.putArray("dateRange")
            .add(months.from().toString())
            .add(months.until().minusDays(1).toString());
        if (question.groups().contains(MONTH)) {
          time.put("granularity", "month");
        }
      } else if (filter instanceof Filter.Years years) {
        addFilter(query, "ship_year", "gte", List.of(years.first()));
        addFilter(query, "ship_year", "lte", List.of(years.last()));
      } else if (filter instanceof Filter.OneOf list) {
        addFilter(query, list.dimension(), "equals", list.values());
      }
    }
    return KeepAliveClient.JSON.createObjectNode().set("query", query).toString();
  }

  private static void addFilter(
      ObjectNode query, String dimension, String operator, List<?> values) {
    ObjectNode filter = query.withArray("filters").addObject().put("member", member(dimension));
    ArrayNode list = filter.put("operator", operator).putArray("values");
    values.forEach(value -> list.add(value.toString()));
  }

  private static String member(String name) {
    return "sales." + name;
  }

  /** Reads rows. Cube sends each as an object, so the echoed query gives the columns' order. */
  private static List<List<@Nullable Object>> rows(JsonNode answer) {
    JsonNode query = answer.required("query");
    List<String> columns = new ArrayList<>();
    if (query.at("/timeDimensions/0").hasNonNull("granularity")) {
      columns.add(member(MONTH));
    }
    query.path("dimensions").forEach(name -> columns.add(name.asText()));
    query.path("measures").forEach(name -> columns.add(name.asText()));
    return Streams.stream(answer.required("data"))
        .map(row -> KeepAliveClient.row(columns.stream().map(row::required).toList()))
        .toList();
  }

  @Override
  public void close() {
    process.close();
    database.execute("DROP SCHEMA IF EXISTS " + rollupSchema() + " CASCADE");
  }
}

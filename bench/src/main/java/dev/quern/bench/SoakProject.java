package dev.quern.bench;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A project whose files and view keep changing, with the right answers worked out apart from Quern.
 */
final class SoakProject {
  static final int USERS = 20;
  static final String ADMIN = "operator";

  private static final Duration STALENESS = Duration.ofSeconds(1);
  private static final int FILES = 12;
  private static final int ROWS = 20_000;
  private static final int CELLS = 1_800;

  private static final String VIEW =
      """
      source: sales
      dimensions: [{name: region, expr: region}, {name: shop, expr: shop}, {name: channel, expr: channel}, {name: tier, expr: tier}]
      measures:
        - {name: total, expr: SUM(amount)}
        - {name: sold, expr: COUNT(1)}
        - {name: with_fee, expr: SUM(amount + %d)}
      access:
        row_filter: is_member('hq') OR region = user_attribute('region')
      materialization:
        materialized_views:
          - {name: by_shop, dimensions: [region, shop, channel], measures: [total, sold, with_fee]}
      """;

  final Path dir = Tpch.scratch("soak");
  final String password = UUID.randomUUID().toString();

  private final Map<Integer, Integer> batchInFile = new HashMap<>();
  private final ValueHistory<Cells> data = new ValueHistory<>();
  private final ValueHistory<Integer> fees = new ValueHistory<>();
  private int batches;
  private int fee;

  /** A row's dimensions all follow from its number, modulo {@link #CELLS}. */
  enum Dimension {
    REGION(1, 5),
    SHOP(5, 30),
    CHANNEL(150, 4),
    TIER(600, 3);

    final int step;
    final int values;

    Dimension(int step, int values) {
      this.step = step;
      this.values = values;
    }

    long of(int cell) {
      return cell / step % values;
    }

    String column() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Totals by one dimension, with a bound on another. */
  record Question(Dimension by, Dimension bounded, int most) {
    static Question any(Random random) {
      Dimension[] all = Dimension.values();
      Dimension bounded = all[random.nextInt(all.length)];
      return new Question(all[random.nextInt(all.length)], bounded, random.nextInt(bounded.values));
    }

    String sql() {
      return "SELECT %s, MEASURE(total), MEASURE(sold), MEASURE(with_fee) FROM sales WHERE %s <= ? GROUP BY 1 ORDER BY 1"
          .formatted(by.column(), bounded.column());
    }
  }

  private static final class Cells {
    final long[] total = new long[CELLS];
    final long[] sold = new long[CELLS];
  }

  SoakProject() throws Exception {
    Files.createDirectories(dir.resolve("data/sales"));
    Files.createDirectories(dir.resolve("views"));
    String users = IntStream.range(0, USERS).mapToObj(this::declaration).collect(joining());
    Files.writeString(
        dir.resolve("quern.yaml"),
        """
        max_staleness: %ds
        advisor: {interval: 30s, budget: 10MB}
        limits: {cache_size: 4MiB} # full within minutes, so that later growth is a leak
        auth:
          users:
            - {name: %s, password: %s, roles: [admin, hq]}
        """
                .formatted(STALENESS.toSeconds(), ADMIN, password)
            + users);
    for (int file = 0; file < FILES / 2; file++) {
      writeFile(file);
    }
    editView();
  }

  private String declaration(int user) {
    List<Long> regions = regions(user);
    String access = regions.isEmpty() ? "roles: [hq]" : "attributes: {region: " + regions + "}";
    return "    - {name: %s, password: %s, %s}\n".formatted(name(user), password, access);
  }

  static String name(int user) {
    return "user" + user;
  }

  /** Returns the one or two regions that a user sees, or none for a user who sees all. */
  private static List<Long> regions(int user) {
    return LongStream.range(user, user + user % 3)
        .map(region -> region % Dimension.REGION.values)
        .boxed()
        .toList();
  }

  /** Adds, replaces or deletes one file. */
  void changeData(Random random) throws Exception {
    int file = random.nextInt(FILES);
    if (file > 0 && batchInFile.containsKey(file) && random.nextBoolean()) {
      batchInFile.remove(file);
      data.change(cells(), () -> Files.deleteIfExists(path(file)));
    } else {
      writeFile(file);
    }
  }

  /** Changes a measure, which its rollup must then no longer answer. */
  void editView() throws Exception {
    Path partial = dir.resolve(".partial");
    Files.writeString(partial, VIEW.formatted(++fee));
    fees.change(fee, () -> Files.move(partial, dir.resolve("views/sales.yaml"), ATOMIC_MOVE));
  }

  /** Returns whether some recent enough version of the files and the view gives the rows. */
  boolean isRight(int user, Question question, long askedAt, List<List<Long>> rows) {
    return data.since(askedAt - STALENESS.toNanos()).stream()
        .anyMatch(
            cells ->
                fees.since(askedAt).stream()
                    .anyMatch(each -> answer(user, question, cells, each).equals(rows)));
  }

  private static List<List<Long>> answer(int user, Question question, Cells cells, int fee) {
    List<Long> regions = regions(user);
    long[] total = new long[question.by().values];
    long[] sold = new long[total.length];
    for (int cell = 0; cell < CELLS; cell++) {
      if (question.bounded().of(cell) <= question.most()
          && (regions.isEmpty() || regions.contains(Dimension.REGION.of(cell)))) {
        total[(int) question.by().of(cell)] += cells.total[cell];
        sold[(int) question.by().of(cell)] += cells.sold[cell];
      }
    }
    return IntStream.range(0, total.length)
        .filter(key -> sold[key] > 0)
        .mapToObj(key -> List.of((long) key, total[key], sold[key], total[key] + fee * sold[key]))
        .toList();
  }

  private void writeFile(int file) throws Exception {
    Path partial = dir.resolve(".partial");
    batchInFile.put(file, ++batches);
    String dimensions =
        Stream.of(Dimension.values())
            .map(each -> "i // %d %% %d AS %s".formatted(each.step, each.values, each.column()))
            .collect(joining(", "));
    Tpch.run(
        "COPY (SELECT %s, (i * 31 + %d) %% 997 + %d AS amount FROM range(%d) t(i)) TO %s (FORMAT parquet)"
            .formatted(dimensions, batches, batches, ROWS, Tpch.quote(partial)));
    data.change(cells(), () -> Files.move(partial, path(file), ATOMIC_MOVE));
  }

  private Cells cells() {
    Cells cells = new Cells();
    for (int batch : batchInFile.values()) {
      for (int i = 0; i < ROWS; i++) {
        cells.total[i % CELLS] += (i * 31 + batch) % 997 + batch;
        cells.sold[i % CELLS]++;
      }
    }
    return cells;
  }

  private Path path(int file) {
    return dir.resolve("data/sales/" + file + ".parquet");
  }
}

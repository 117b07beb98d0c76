package dev.quern.server.cli;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.text.TextReader;
import dev.quern.model.yaml.TextFile;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code quern verify} that compare with a table. */
final class AgainstOptions {
  @Option(
      names = "--against",
      required = true,
      paramLabel = "TABLE",
      description = "Compare the view with this table, at the table's grain.")
  private String table = "";

  @Option(
      names = "--query",
      paramLabel = "FILE|SQL",
      description = "Compare this query instead. Default: the project's own for the table, if any.")
  private @Nullable String query;

  @Option(
      names = "--map",
      paramLabel = "COLUMN=NAME",
      description = "Match a column of the table with a dimension or measure.")
  private Map<String, String> map = new LinkedHashMap<>();

  @Option(names = "--ignore", paramLabel = "COLUMN", description = "Leave a column out.")
  private List<String> ignore = new ArrayList<>();

  @Option(names = "--where", paramLabel = "SQL", description = "Compare only rows that meet this.")
  private @Nullable String where;

  @Option(names = "--tolerance", paramLabel = "SHARE", description = "For doubles. Default: 1e-10.")
  private @Nullable BigDecimal tolerance;

  @Option(names = "--allow-rounding", description = "Accept values that the table's types round.")
  private boolean allowRounding;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Rows to show of each kind. Default: 10.")
  private @Nullable Integer sample;

  Map<String, ?> request(String view) {
    Map<String, @Nullable Object> body = new HashMap<>();
    body.put("view", view);
    body.put("table", table);
    body.put("query", query == null ? null : sql(query));
    body.put("map", map);
    body.put("ignore", ignore);
    body.put("where", where);
    body.put("tolerance", tolerance);
    body.put("allow_rounding", allowRounding);
    body.put("sample", sample);
    return body;
  }

  private static String sql(String fileOrSql) {
    if (fileOrSql.matches("(?s).*\\s.*") && !new File(fileOrSql).isFile()) {
      return fileOrSql;
    }
    try {
      return TextReader.readString(Path.of(fileOrSql));
    } catch (IOException failure) {
      String cause =
          failure instanceof NoSuchFileException ? "it does not exist" : TextFile.reason(failure);
      throw new QuernException(
          ErrorCode.INVALID_REQUEST, "cannot read " + fileOrSql + ": " + cause, failure);
    }
  }
}

package dev.quern.migration.conversion;

import static dev.quern.migration.imports.AggregateQuery.refusal;
import static java.util.Objects.requireNonNull;

import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.ScriptStatement;
import dev.quern.migration.imports.TermBuilder;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Fault;
import dev.quern.model.error.Location;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.yaml.TextFile;
import dev.quern.warehouse.NativeSql;
import dev.quern.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes scripts one by one, and then drafts a view for each fact table that they aggregate. */
public final class Conversion {
  private final Catalog catalog;
  private final NativeSql nativeSql;
  private final ViewDefaults defaults;
  private final JoinProbes probes;
  private final Set<String> existingReplacements;
  private final Set<String> names = new HashSet<>();
  private final Map<List<Object>, AggregateTable> tables = new LinkedHashMap<>();
  private final Map<TableName, Location> filledAt = new HashMap<>();
  private final List<Fault> refused = new ArrayList<>();
  private final List<Fault> unreadable = new ArrayList<>();

  /**
   * The drafted views.
   *
   * @param refused what was not converted and why: unreadable files, then by file and line
   */
  public record Result(List<DraftedView> views, List<Fault> refused) {}

  /**
   * Starts with no queries.
   *
   * @param catalog describes the tables of the warehouse
   * @param existingReplacements the names of the replacements that exist already
   */
  public Conversion(
      Warehouse warehouse,
      Catalog catalog,
      ViewDefaults defaults,
      Set<String> existingReplacements) {
    this.catalog = catalog;
    this.nativeSql = warehouse.connector().nativeSql();
    this.defaults = defaults;
    this.probes = new JoinProbes(warehouse);
    this.existingReplacements = existingReplacements;
  }

  /** Reads a script. A bare SELECT in it is named after the file. */
  public void add(Path script) throws IOException {
    TextFile.read(script, unreadable::add)
        .ifPresent(text -> add(script.toString(), DraftFiles.title(script), text));
  }

  private void add(String file, String title, String script) {
    for (ScriptStatement statement : ScriptStatement.split(script)) {
      Location location = new Location(file, statement.line());
      if (statement.kind() == ScriptStatement.Kind.OTHER) {
        refused.add(new Fault(location, "It is not a SELECT, CREATE ... AS or INSERT ... SELECT"));
      } else if (statement.kind() == ScriptStatement.Kind.PARTIAL_DELETE) {
        refused.add(
            new Fault(
                location,
                "It deletes some rows, so its table may hold other rows than a query gives; convert the query that would build all of the table"));
      } else if (statement.kind() != ScriptStatement.Kind.HOUSEKEEPING) {
        try {
          add(statement, title, location);
        } catch (QuernException e) {
          refuse(
              new Location(file, statement.line() - 1 + e.position().map(Position::line).orElse(1)),
              e);
        }
      }
    }
  }

  private void add(ScriptStatement statement, String title, Location location) {
    TableName target = statement.target();
    AggregateQuery query =
        AggregateQuery.read(statement.sql(), 0, catalog, nativeSql, defaults.timezone())
            .named(columnNames(statement));
    // A script may create a table and then fill it with the same query.
    List<Object> identity =
        List.of(target == null ? location.toString() + names.size() : target, query);
    if (tables.containsKey(identity)) {
      return;
    }
    Location other = target == null ? null : filledAt.putIfAbsent(target, location);
    if (other != null) {
      throw refusal(
          "Another query fills %s at %s; a replacement gives only that one's rows"
              .formatted(target, other));
    }
    String name =
        DraftNames.firstFree(
            target == null ? List.of(DraftNames.plain(title)) : namesFor(target), names::add);
    if (existingReplacements.contains(name)) {
      throw refusal("A replacement named '" + name + "' exists already");
    }
    StarQuery star = StarFinder.find(query, probes, new TermBuilder(catalog, defaults.timezone()));
    tables.put(identity, new AggregateTable(name, target, location, star));
  }

  /** Returns the names that a table's replacement may have. It gets the first that is free. */
  public static List<String> namesFor(TableName table) {
    return List.of(DraftNames.of(table), DraftNames.plain(table.toString()));
  }

  /** INSERT goes by position, so there the names are the table's. */
  private List<String> columnNames(ScriptStatement statement) {
    return statement.kind() == ScriptStatement.Kind.INSERT && statement.columns().isEmpty()
        ? catalog.columns(requireNonNull(statement.target())).orElse(List.of()).stream()
            .map(Column::name)
            .toList()
        : statement.columns();
  }

  /** Drafts the views, under names that are not {@code taken}. */
  public Result finish(Set<String> taken) {
    Set<String> viewNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    viewNames.addAll(taken);
    Map<TableName, List<AggregateTable>> byFact = new LinkedHashMap<>();
    for (AggregateTable table : tables.values()) {
      TableName fact = table.star().fact().source().table();
      // Each query is tried alone first, so that a failure is blamed on the query that causes it.
      try {
        merge(DraftNames.of(fact), List.of(table));
        byFact.computeIfAbsent(fact, key -> new ArrayList<>()).add(table);
      } catch (QuernException e) {
        refuse(table.location(), e);
      }
    }
    List<DraftedView> drafts = new ArrayList<>();
    for (List<AggregateTable> members : byFact.values()) {
      String fact = DraftNames.of(members.get(0).star().fact().source().table());
      Supplier<String> name =
          () -> DraftNames.firstFree(List.of(fact, fact + "_metrics"), viewNames::add);
      together(name, members).forEach(drafter -> drafts.add(drafter.draft(probes)));
    }
    refused.sort(Comparator.comparing(Fault::location));
    return new Result(drafts, Stream.concat(unreadable.stream(), refused.stream()).toList());
  }

  /** Drafts one view for all the queries, or one for each if their names clash. */
  private List<ViewDrafter> together(Supplier<String> name, List<AggregateTable> members) {
    try {
      return List.of(merge(name.get(), members));
    } catch (QuernException clash) {
      return members.stream().map(member -> merge(name.get(), List.of(member))).toList();
    }
  }

  private ViewDrafter merge(String view, List<AggregateTable> members) {
    return new ViewDrafter(view, members, catalog, nativeSql, defaults);
  }

  private void refuse(Location location, QuernException reason) {
    if (reason.code() == ErrorCode.WAREHOUSE_UNAVAILABLE) {
      throw reason;
    }
    refused.add(new Fault(location, reason.getMessage()));
  }
}

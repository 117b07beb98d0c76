package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import com.google.common.collect.Sets;
import dev.quern.model.access.RequiredRoles;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.ModelDefinition.Member;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.NestedFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.WindowColumn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A dataset of a model, with its fields as expressions over its own source's columns. */
final class ModelDataset {
  private final ModelDefinition.Dataset definition;
  private final ViewSource source;
  private final TableScope columns;
  private final SqlEnvironment environment;
  private final ModelMembers values;
  private final Map<String, Member> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<WindowColumn> windows = new LinkedHashSet<>();
  private final List<Dimension> fields = new ArrayList<>();

  ModelDataset(
      ModelDefinition.Dataset definition,
      ViewSource source,
      SqlEnvironment environment,
      FaultCollector faults) {
    this.definition = definition;
    this.source = source;
    this.columns = TableScope.of(source, List.of());
    this.environment = environment;
    this.values = new ModelMembers("Field", environment, faults);
    definition.fields().forEach(field -> declared.put(field.name().text(), field));
    for (Member field : definition.fields()) {
      fields.add(
          new Dimension(qualified(field), value(field), field.description(), RequiredRoles.NONE));
    }
  }

  String name() {
    return definition.name().text();
  }

  ModelDefinition.Dataset definition() {
    return definition;
  }

  ViewSource source() {
    return source;
  }

  /** Returns the fields, under the names that queries know them by. */
  List<Dimension> fields() {
    return fields;
  }

  List<WindowColumn> windows() {
    return List.copyOf(windows);
  }

  /** Returns the name that queries know one of its fields or metrics by. */
  String qualified(Member member) {
    return name() + "__" + member.name().text();
  }

  boolean hasField(String name) {
    return declared.containsKey(name);
  }

  boolean has(String name) {
    return hasField(name) || columns.find(name).isPresent();
  }

  /** Returns the field of that name, which must be valid, or else the source's column. */
  Expr value(String name) {
    return ModelMembers.valid(valueOrRefusal(name));
  }

  Expr valueOrRefusal(String name) {
    Member field = declared.get(name);
    return field == null ? column(name) : value(field);
  }

  private Expr value(Member field) {
    return values.value(
        name() + "." + field.name().text(),
        field,
        this::has,
        expression ->
            expression
                .rowValue(names -> resolve(names, field))
                .replace(part -> part instanceof Window window ? column(window) : null));
  }

  /** In a field, a bare name is a column before it is a field, as in a select list. */
  private Expr resolve(List<String> names, Member field) {
    boolean isQualified = names.size() > 1 && names.get(0).equalsIgnoreCase(name());
    String name = names.get(isQualified ? 1 : 0);
    if (names.size() > 1 && !isQualified && !has(name)) {
      throw invalidDefinition(
          "A field reads only its own dataset '%s', and '%s' is no column of it"
              .formatted(name(), name));
    }
    boolean isColumn =
        name.equalsIgnoreCase(field.name().text())
            || (!isQualified && columns.find(name).isPresent());
    return NestedFunctions.fields(
        isColumn ? column(name) : value(name),
        names.subList(isQualified ? 2 : 1, names.size()),
        environment);
  }

  private Expr column(String name) {
    return columns
        .find(name)
        .orElseThrow(
            () ->
                columns.unknown(
                    name, Sets.filter(declared.keySet(), other -> !other.equalsIgnoreCase(name))))
        .expr();
  }

  private SourceColumn column(Window window) {
    SourceColumn column = WindowColumn.columnFor(name(), window);
    windows.add(new WindowColumn(column, window, 0));
    return column;
  }
}

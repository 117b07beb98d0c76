package dev.quern.model.yaml;

import dev.quern.model.table.DataType;
import dev.quern.model.view.Description;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.ModelDefinition.Dialect;
import dev.quern.model.view.ModelDefinition.Member;
import dev.quern.model.view.ModelDefinition.Sql;
import dev.quern.model.view.Snippet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the fields and metrics of an Ossie model. A fault in one, other than in its name, stays
 * with it and does not count against the file.
 *
 * @param defaultDialect that of an expression which names none
 */
record OssieMembers(String defaultDialect, FileFaults faults) {
  private static final AllowedKeys FIELD =
      keys("a field", "expression", "datatype", "label", "dimension", "role");
  private static final AllowedKeys METRIC = keys("a metric", "expression", "datatype", "label");
  private static final AllowedKeys EXPRESSION = AllowedKeys.of("'expression'", "sql", "dialects");
  private static final AllowedKeys VARIANT =
      AllowedKeys.of("a dialect's entry", "dialect", "expression");

  /** The dialects that can be read, the preferred one first. */
  private static final List<Map.Entry<String, Dialect>> DIALECTS =
      List.of(
          Map.entry("OSSIE_SQL_2026", Dialect.STANDARD),
          Map.entry("OSI_SQL_2026", Dialect.STANDARD),
          Map.entry("ANSI_SQL", Dialect.STANDARD),
          Map.entry("DATABRICKS", Dialect.SPARK),
          Map.entry("SPARK", Dialect.SPARK));

  private static final Map<String, DataType> TYPES =
      Map.of(
          "string", DataType.TEXT,
          "integer", DataType.BIGINT,
          "decimal", DataType.DOUBLE,
          "float", DataType.DOUBLE,
          "boolean", DataType.BOOLEAN,
          "date", DataType.DATE,
          "datetime", DataType.TIMESTAMP,
          "datetimetz", DataType.TIMESTAMPTZ);

  /** Returns an object's own keys, and those that every object of a model may have. */
  static AllowedKeys keys(String subject, String... own) {
    Stream<String> common = Stream.of("name", "description", "ai_context", "custom_extensions");
    return AllowedKeys.of(subject, Stream.concat(Stream.of(own), common).toArray(String[]::new));
  }

  /** Reads a name, which may be in SQL's double quotes. */
  static Optional<Snippet> name(YamlValue value) {
    return value
        .snippet()
        .map(
            name -> {
              String text = name.text();
              return text.length() > 2 && text.startsWith("\"") && text.endsWith("\"")
                  ? new Snippet(
                      text.substring(1, text.length() - 1).replace("\"\"", "\""), name.location())
                  : name;
            });
  }

  /** Reads what describes an object. That changes no result, so an odd shape is passed over. */
  static Description description(YamlValue described, FileFaults faults) {
    YamlValue lenient = described.reportingTo(faults.apart());
    Optional<YamlValue> context = lenient.at("ai_context");
    Optional<String> comment =
        lenient
            .at("description")
            .or(() -> context.map(found -> found.at("instructions").orElse(found)))
            .flatMap(YamlValue::text);
    return new Description(
        comment.orElse(null),
        lenient.at("label").flatMap(YamlValue::text).orElse(null),
        context.flatMap(found -> found.at("synonyms")).map(YamlValue::texts).orElse(List.of()),
        Map.of());
  }

  List<Member> fields(YamlMapping dataset) {
    return members(dataset.get("fields"), FIELD, DataType.TEXT, new UniqueNames());
  }

  List<Member> metrics(YamlMapping owner, UniqueNames names) {
    return members(owner.get("metrics"), METRIC, DataType.DOUBLE, names);
  }

  private List<Member> members(
      Optional<YamlValue> list, AllowedKeys keys, DataType usualType, UniqueNames names) {
    List<Member> members = new ArrayList<>();
    for (YamlValue item : list.map(YamlValue::items).orElse(List.of())) {
      Optional<YamlValue> given = item.at("name");
      if (given.isEmpty()) {
        item.fault("needs 'name'");
      }
      given
          .flatMap(OssieMembers::name)
          .filter(name -> names.claim(name, faults))
          .ifPresent(name -> members.add(member(name, item, keys, usualType)));
    }
    return members;
  }

  private Member member(Snippet name, YamlValue item, AllowedKeys keys, DataType usualType) {
    FileFaults own = faults.apart();
    YamlMapping member = item.reportingTo(own).block(keys).orElseThrow();
    member.requireAny("'expression'", "expression");
    Optional<Sql> sql = member.get("expression").flatMap(this::sql);
    DataType type =
        member
            .text("datatype")
            .map(text -> TYPES.get(text.toLowerCase(Locale.ROOT)))
            .orElse(usualType);
    return new Member(
        name,
        own.all().isEmpty() ? sql.orElseThrow() : new ModelDefinition.Unreadable(own.all().get(0)),
        type,
        description(item, faults));
  }

  private Optional<Sql> sql(YamlValue expression) {
    Map<String, YamlValue> variants = variants(expression);
    for (var dialect : DIALECTS) {
      YamlValue text = variants.get(dialect.getKey());
      if (text != null) {
        return text.sql().map(found -> new Sql(found, dialect.getValue()));
      }
    }
    expression.fault(
        variants.isEmpty()
            ? "needs 'sql' or 'dialects'"
            : "is only in %s; add it in ANSI_SQL or DATABRICKS"
                .formatted(String.join(", ", variants.keySet())));
    return Optional.empty();
  }

  /** Returns an expression's texts by the names of their dialects. */
  private Map<String, YamlValue> variants(YamlValue expression) {
    if (expression.tree() instanceof YamlNode.Scalar) {
      return Map.of(defaultDialect.toUpperCase(Locale.ROOT), expression);
    }
    Map<String, YamlValue> variants = new LinkedHashMap<>();
    Optional<YamlValue> list = Optional.of(expression);
    if (expression.tree() instanceof YamlNode.Mapping) {
      YamlMapping keys = expression.block(EXPRESSION).orElseThrow();
      keys.get("sql").ifPresent(text -> variants.put("OSSIE_SQL_2026", text));
      list = keys.get("dialects");
    }
    for (YamlMapping variant : list.map(all -> all.each(VARIANT, Optional::of)).orElse(List.of())) {
      String dialect = variant.text("dialect").orElse(defaultDialect).toUpperCase(Locale.ROOT);
      variant.require("expression").ifPresent(text -> variants.putIfAbsent(dialect, text));
    }
    return variants;
  }
}

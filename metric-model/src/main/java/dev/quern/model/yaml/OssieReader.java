package dev.quern.model.yaml;

import dev.quern.model.view.DefinitionVersion;
import dev.quern.model.view.ModelDefinition;
import dev.quern.model.view.ModelDefinition.Cardinality;
import dev.quern.model.view.ModelDefinition.Dialect;
import dev.quern.model.view.ModelDefinition.End;
import dev.quern.model.view.ModelDefinition.Member;
import dev.quern.model.view.ModelDefinition.Relationship;
import dev.quern.model.view.ModelDefinition.Sql;
import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Reads an Apache Ossie model, in each layout that its specification has had. An unknown key is a
 * fault, since it might change a result.
 */
public final class OssieReader {
  private static final String LIST = "semantic_model";

  /** The first releases listed at the top the dialects and vendors that a file uses. */
  private static final AllowedKeys FILE =
      AllowedKeys.of("an Ossie file", LIST, "version", "dialects", "vendors");

  private static final AllowedKeys MODEL =
      OssieMembers.keys(
          "an Ossie model",
          "datasets",
          "relationships",
          "metrics",
          "version",
          "dialect",
          "dialects",
          "vendors");
  private static final AllowedKeys DATASET =
      OssieMembers.keys(
          "a dataset", "source", "fields", "metrics", "primary_key", "unique_keys", "role");
  private static final AllowedKeys RELATIONSHIP =
      OssieMembers.keys(
          "a relationship", "from", "to", "from_columns", "to_columns", "cardinality");

  private final UnaryOperator<String> expansion;
  private final FileFaults faults;
  private final UniqueNames datasetNames = new UniqueNames();
  private final UniqueNames metricNames = new UniqueNames();
  private final List<ModelDefinition.Dataset> datasets = new ArrayList<>();
  private final List<Relationship> relationships = new ArrayList<>();
  private final List<Member> metrics = new ArrayList<>();

  private OssieReader(UnaryOperator<String> expansion, FileFaults faults) {
    this.expansion = expansion;
    this.faults = faults;
  }

  /**
   * Reads {@code text} as the view {@code name}, passing each {@code source} through {@code
   * expansion}. The result is empty if it has no dataset.
   */
  public static Optional<ViewDefinition> read(
      String name,
      String text,
      ModelSettings settings,
      YamlLimits limits,
      UnaryOperator<String> expansion,
      FileFaults faults) {
    List<YamlValue> models =
        YamlParser.parse(text, limits, faults)
            .map(tree -> new YamlValue(MODEL.subject(), tree, UnaryOperator.identity(), faults))
            .map(file -> models(file, name))
            .orElse(List.of());
    OssieReader reader = new OssieReader(expansion, faults);
    models.forEach(model -> model.block(MODEL).ifPresent(reader::add));
    if (reader.datasets.isEmpty()) {
      return Optional.empty();
    }
    var model = new ModelDefinition(reader.datasets, reader.relationships, reader.metrics);
    String comment = OssieMembers.description(models.get(0), faults).comment();
    return Optional.of(
        new ViewDefinition(
            new ViewDefinition.Metadata(name, comment, null, List.of()),
            new ViewDefinition.From(new Source.Model(model), null, List.of(), List.of()),
            List.of(),
            List.of(),
            settings.materialization(),
            settings.overrides(),
            settings.access(),
            DefinitionVersion.of(settings.addedTo(text))));
  }

  /** Of several models, the view is the one that has the file's name, or else all together. */
  private static List<YamlValue> models(YamlValue file, String view) {
    if (!(file.tree() instanceof YamlNode.Mapping keys && keys.entries().containsKey(LIST))) {
      return List.of(file);
    }
    file.block(FILE).orElseThrow().requireAny("a model in '" + LIST + "'", LIST);
    List<YamlValue> all =
        file.at(LIST)
            .map(list -> list.tree() instanceof YamlNode.Mapping ? List.of(list) : list.items())
            .orElse(List.of());
    List<YamlValue> named =
        all.stream()
            .filter(
                model ->
                    model
                        .at("name")
                        .flatMap(YamlValue::text)
                        .filter(view::equalsIgnoreCase)
                        .isPresent())
            .toList();
    return named.isEmpty() ? all : named;
  }

  private void add(YamlMapping model) {
    var members = new OssieMembers(model.text("dialect").orElse("ANSI_SQL"), faults);
    model.requireAny("at least one dataset in 'datasets'", "datasets");
    datasets.addAll(model.each("datasets", DATASET, dataset -> dataset(dataset, members)));
    relationships.addAll(model.each("relationships", RELATIONSHIP, OssieReader::relationship));
    metrics.addAll(members.metrics(model, metricNames));
  }

  private Optional<ModelDefinition.Dataset> dataset(YamlMapping dataset, OssieMembers members) {
    Optional<Snippet> name = name(dataset, "name").filter(own -> datasetNames.claim(own, faults));
    Snippet source = ViewReader.sourceText(dataset, expansion).orElseGet(dataset::unreadable);
    List<Member> fields = members.fields(dataset);
    List<Member> own = members.metrics(dataset, new UniqueNames());
    return name.map(
        found ->
            new ModelDefinition.Dataset(found, new Sql(source, dialectOf(fields)), fields, own));
  }

  /** A source states no dialect, so it is taken to have that of its fields. */
  private static Dialect dialectOf(List<Member> fields) {
    return fields.stream()
        .flatMap(
            field ->
                field.expression() instanceof Sql sql ? Stream.of(sql.dialect()) : Stream.empty())
        .min(Comparator.naturalOrder())
        .orElse(Dialect.STANDARD);
  }

  private static Optional<Relationship> relationship(YamlMapping relationship) {
    Optional<Snippet> name = name(relationship, "name");
    Optional<End> from = end(relationship, "from");
    Optional<End> to = end(relationship, "to");
    Cardinality cardinality =
        relationship.get("cardinality", OssieReader::cardinality).orElse(Cardinality.MANY_TO_ONE);
    if (name.isEmpty() || from.isEmpty() || to.isEmpty()) {
      return Optional.empty();
    }
    if (from.get().columns().size() != to.get().columns().size()) {
      relationship.faultAt(
          "to_columns", "'from_columns' and 'to_columns' are paired, so they must be as long");
      return Optional.empty();
    }
    return Optional.of(new Relationship(name.get(), from.get(), to.get(), cardinality));
  }

  private static Optional<End> end(YamlMapping relationship, String side) {
    String key = side + "_columns";
    relationship.requireAny("at least one column in '" + key + "'", key);
    List<Snippet> columns =
        relationship.get(key).stream()
            .flatMap(YamlValue::oneOrMore)
            .flatMap(column -> OssieMembers.name(column).stream())
            .toList();
    return name(relationship, side)
        .filter(dataset -> !columns.isEmpty())
        .map(dataset -> new End(dataset, columns));
  }

  /** Takes {@code OneToMany}, {@code one_to_many} and the like. */
  private static Cardinality cardinality(String text) {
    String letters = text.replaceAll("[-_ ]", "");
    return Stream.of(Cardinality.values())
        .filter(each -> each.name().replace("_", "").equalsIgnoreCase(letters))
        .findFirst()
        .orElseThrow(
            () -> new InvalidValue("expected ManyToOne, OneToMany, OneToOne or ManyToMany"));
  }

  private static Optional<Snippet> name(YamlMapping owner, String key) {
    return owner.require(key).flatMap(OssieMembers::name);
  }
}

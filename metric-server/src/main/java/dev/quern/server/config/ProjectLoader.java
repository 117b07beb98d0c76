package dev.quern.server.config;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import dev.quern.model.error.Fault;
import dev.quern.model.error.Location;
import dev.quern.model.error.Suggestions;
import dev.quern.model.view.AccessDefinition;
import dev.quern.model.view.ModelSettings;
import dev.quern.model.view.ViewDefinition;
import dev.quern.model.yaml.FileFaults;
import dev.quern.model.yaml.ModelSettingsReader;
import dev.quern.model.yaml.OssieReader;
import dev.quern.model.yaml.TextFile;
import dev.quern.model.yaml.ViewReader;
import dev.quern.model.yaml.YamlLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads {@code quern.yaml}, {@code views/} and {@code models/}. Bad input gives faults, never an
 * exception.
 */
public final class ProjectLoader {
  public static final String CONFIG = "quern.yaml";
  private static final String VIEWS = "views";
  private static final String MODELS = "models";
  private static final List<String> FOLDERS = List.of(VIEWS, MODELS);
  private static final String MISNAMED_CONFIG = "quern.yml";

  /** Hidden files, and the locks and autosaves of editors, start with one of these characters. */
  private static final Pattern VIEW_FILE = Pattern.compile("(?is)[^.#~].*\\.ya?ml");

  private static final Location VIEWS_FOLDER = new Location(VIEWS, 1);
  private static final Pattern AUTH_SECTION = Pattern.compile("(?ms)^auth:.*?(?=^\\w|\\z)");

  private final Path dir;
  private final VariableExpander variables;

  /** Whether the settings last read without a fault restricted a model. */
  private volatile boolean restrictsModels;

  /**
   * Takes the value of each {@code ${NAME}} in the settings and sources from {@code environment}.
   */
  public ProjectLoader(Path dir, Map<String, String> environment) {
    this.dir = dir;
    this.variables = new VariableExpander(Map.copyOf(environment));
  }

  /**
   * Returns a value that changes when a project file is added, edited or removed. It opens no file.
   * Take it before {@link #load}, so that an edit made during the load is not missed.
   */
  public String stamp() {
    List<Path> files = new ArrayList<>(List.of(dir.resolve(CONFIG), dir.resolve(MISNAMED_CONFIG)));
    for (String folder : FOLDERS) {
      try {
        files.addAll(filesIn(folder));
      } catch (IOException e) {
        files.add(dir.resolve(folder));
      }
    }
    return files.stream().map(file -> file + stamp(file)).collect(Collectors.joining("\n"));
  }

  private String stamp(Path file) {
    // The change time also moves when a copy keeps the size and the modification time.
    String attributes =
        dir.getFileSystem().supportedFileAttributeViews().contains("unix")
            ? "unix:size,lastModifiedTime,fileKey,ctime"
            : "size,lastModifiedTime,fileKey";
    try {
      return Files.readAttributes(file, attributes).toString();
    } catch (IOException e) {
      return isPresent(file) ? " unreadable" : " absent";
    }
  }

  public ProjectFiles load() {
    if (!Files.isDirectory(dir)) {
      String problem = Files.exists(dir) ? "is a file, not a folder" : "does not exist";
      Fault missing = new Fault(VIEWS_FOLDER, "the project folder '" + dir + "' " + problem);
      return new ProjectFiles(
          ProjectConfig.DEFAULT, List.of(), List.of(missing), Set.of(), Map.of());
    }
    FileFaults configFaults = new FileFaults(CONFIG);
    Optional<ProjectConfig> written = readConfig(configFaults);
    ProjectConfig config = written.orElse(ProjectConfig.DEFAULT);
    if (configFaults.all().isEmpty()) {
      if (written.isEmpty() && restrictsModels) {
        // An editor may empty or move a file as it saves it, and that must open no model.
        configFaults.add(
            1,
            "the file is missing or empty, but it restricted a model; to lift that, write 'models: {}'");
      } else {
        restrictsModels =
            config.models().values().stream()
                .anyMatch(model -> !model.access().equals(AccessDefinition.OPEN));
      }
    }
    List<Fault> faults = new ArrayList<>(configFaults.all());
    return views(texts(config, faults), config, variables, faults);
  }

  /** Returns whether the project has a folder of views or of models. */
  public boolean hasDefinitions() {
    return FOLDERS.stream().map(dir::resolve).anyMatch(Files::isDirectory);
  }

  /**
   * Reads views and models from their texts, which are keyed by the paths of their files in a
   * project. A text for {@code quern.yaml} has only {@code models}, and replaces that setting.
   */
  public static ProjectFiles parse(
      Map<String, String> texts, ProjectConfig config, Map<String, String> environment) {
    Map<String, String> files = new TreeMap<>(texts);
    String settings = files.remove(CONFIG);
    FileFaults faults = new FileFaults(CONFIG);
    ProjectConfig edited =
        settings == null ? config : config.withModels(ModelSettingsReader.read(settings, faults));
    return views(
        Maps.transformValues(files, Optional::of),
        edited,
        new VariableExpander(environment),
        new ArrayList<>(faults.all()));
  }

  /** Returns the texts that {@link #parse} takes. An unreadable file adds a fault instead. */
  public Map<String, String> viewTexts(ProjectConfig config, List<Fault> faults) {
    Map<String, String> texts = new TreeMap<>();
    texts(config, faults).forEach((file, text) -> text.ifPresent(found -> texts.put(file, found)));
    return texts;
  }

  /** Returns whether a path in a project is the file of that view or model. */
  public static boolean isFileOf(String view, String file) {
    return file.contains("/") && viewName(file).equalsIgnoreCase(view);
  }

  /** Returns the name of the view in a file, such as {@code views/sales.yaml}. */
  public static String viewName(String file) {
    return file.substring(file.lastIndexOf('/') + 1).replaceFirst("\\.[^.]*$", "");
  }

  /** Reads each view's file. One that cannot be read adds a fault, and has no text. */
  private Map<String, Optional<String>> texts(ProjectConfig config, List<Fault> faults) {
    Map<String, Optional<String>> files = new LinkedHashMap<>();
    if (!hasDefinitions()) {
      faults.add(
          new Fault(
              VIEWS_FOLDER,
              "'"
                  + dir
                  + "' has no views folder; put each metric view in views/NAME.yaml, or an Ossie model in models/NAME.yaml"));
    }
    for (String folder : FOLDERS) {
      try {
        for (Path path : filesIn(folder)) {
          String file = folder + "/" + path.getFileName();
          FileFaults found = new FileFaults(file);
          files.put(file, TextFile.read(path, config.limits().yaml(), found));
          faults.addAll(found.all());
        }
      } catch (IOException e) {
        if (Files.isDirectory(dir.resolve(folder))) {
          faults.add(
              new Fault(
                  new Location(folder, 1),
                  "the " + folder + " folder cannot be read: " + TextFile.reason(e)));
        }
      }
    }
    return files;
  }

  private static ProjectFiles views(
      Map<String, Optional<String>> files,
      ProjectConfig config,
      VariableExpander variables,
      List<Fault> faults) {
    YamlLimits limits = config.limits().yaml();
    faults.addAll(unknownModels(files.keySet(), config));
    // Any fault in the settings may hide a model's policies, so no older definition may serve.
    boolean arePoliciesInDoubt =
        faults.stream().anyMatch(fault -> fault.location().file().equals(CONFIG));
    List<ViewDefinition> views = new ArrayList<>();
    Set<String> broken = new HashSet<>();
    Map<String, String> texts = new HashMap<>();
    Map<String, String> fileByName = new HashMap<>();
    for (var entry : files.entrySet()) {
      String file = entry.getKey();
      String name = viewName(file);
      FileFaults found = new FileFaults(file);
      Optional<String> contents = entry.getValue();
      boolean isModel = isModel(file);
      ModelSettings settings = isModel ? config.model(name) : ModelSettings.NONE;
      Optional<ViewDefinition> view =
          contents.flatMap(
              text ->
                  isModel
                      ? OssieReader.read(name, text, settings, limits, variables::expand, found)
                      : ViewReader.read(name, text, limits, variables::expand, found));
      boolean isClosed = isModel && arePoliciesInDoubt;
      String earlier = fileByName.putIfAbsent(name.toLowerCase(Locale.ROOT), file);
      if (earlier == null) {
        view.ifPresent(views::add);
        contents
            .filter(text -> !isClosed)
            .ifPresent(text -> texts.put(name, settings.addedTo(text)));
      } else {
        texts.remove(viewName(earlier));
        found.add(1, "view '" + name + "' is also defined by " + earlier + " (names ignore case)");
      }
      if (contents.isEmpty() || isClosed || !found.all().isEmpty()) {
        broken.add(name);
        faults.addAll(found.all());
      }
    }
    return new ProjectFiles(config, views, faults, broken, texts);
  }

  private static boolean isModel(String file) {
    return file.startsWith(MODELS + "/");
  }

  private static List<Fault> unknownModels(Set<String> files, ProjectConfig config) {
    List<String> known =
        files.stream().filter(ProjectLoader::isModel).map(ProjectLoader::viewName).toList();
    return config.models().keySet().stream()
        .filter(name -> known.stream().noneMatch(name.text()::equalsIgnoreCase))
        .map(
            name ->
                new Fault(
                    name.location(),
                    "'models' has settings for '%1$s', but there is no models/%1$s.yaml%2$s"
                        .formatted(name.text(), Suggestions.didYouMean(name.text(), known))))
        .toList();
  }

  /** Reads only the settings, or returns empty if they have faults. */
  public Optional<ProjectConfig> settings() {
    FileFaults faults = new FileFaults(CONFIG);
    return Optional.of(readConfig(faults).orElse(ProjectConfig.DEFAULT))
        .filter(config -> faults.all().isEmpty());
  }

  /**
   * Reads what it can of {@code auth.users} from settings that have faults. If the whole file is
   * not valid YAML, it parses that section alone.
   */
  public Optional<List<AuthConfig.User>> usersDespiteFaults() {
    FileFaults ignored = new FileFaults(CONFIG);
    Optional<String> file = TextFile.read(dir.resolve(CONFIG), YamlLimits.DEFAULT, ignored);
    Stream<MatchResult> sections = AUTH_SECTION.matcher(file.orElse("")).results();
    return Stream.concat(file.stream(), sections.map(MatchResult::group))
        .flatMap(text -> ConfigReader.read(text, variables, ignored).stream())
        .findFirst()
        .map(ProjectConfig::auth)
        .map(AuthConfig::users);
  }

  /** Returns empty if the file is absent or empty, or cannot be read at all. */
  private Optional<ProjectConfig> readConfig(FileFaults faults) {
    Path file = dir.resolve(CONFIG);
    if (isPresent(dir.resolve(MISNAMED_CONFIG))) {
      faults.add(1, "quern.yml is not read; settings belong in quern.yaml");
    }
    if (!isPresent(file)) {
      return Optional.empty();
    }
    return TextFile.read(file, YamlLimits.DEFAULT, faults)
        .flatMap(text -> ConfigReader.read(text, variables, faults));
  }

  /** Returns the definitions in a folder, sorted by name. */
  private List<Path> filesIn(String folder) throws IOException {
    return MoreFiles.listFiles(dir.resolve(folder)).stream()
        .filter(file -> VIEW_FILE.matcher(file.getFileName().toString()).matches())
        .sorted()
        .toList();
  }

  /** Returns true for a dangling link too, since that is a fault rather than an absent file. */
  private static boolean isPresent(Path file) {
    return !Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
  }
}

package dev.quern.server.config;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import dev.quern.model.error.Fault;
import dev.quern.model.error.Location;
import dev.quern.model.view.ViewDefinition;
import dev.quern.model.yaml.FileFaults;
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

/** Reads {@code quern.yaml} and {@code views/}. Bad input gives faults, never an exception. */
public final class ProjectLoader {
  static final String CONFIG = "quern.yaml";
  static final String VIEWS = "views";
  private static final String MISNAMED_CONFIG = "quern.yml";

  /** Hidden files, and the locks and autosaves of editors, start with one of these characters. */
  private static final Pattern VIEW_FILE = Pattern.compile("(?is)[^.#~].*\\.ya?ml");

  private static final Location VIEWS_FOLDER = new Location(VIEWS, 1);
  private static final Pattern AUTH_SECTION = Pattern.compile("(?ms)^auth:.*?(?=^\\w|\\z)");

  private final Path dir;
  private final VariableExpander variables;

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
    try {
      files.addAll(viewFiles());
    } catch (IOException e) {
      files.add(dir.resolve(VIEWS));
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
    ProjectConfig config = readConfig(configFaults);
    List<Fault> faults = new ArrayList<>(configFaults.all());
    return views(texts(config, faults), config, variables, faults);
  }

  /** Reads views from their texts, which are keyed by the paths of their files in a project. */
  public static ProjectFiles parse(
      Map<String, String> texts, ProjectConfig config, Map<String, String> environment) {
    return views(
        Maps.transformValues(new TreeMap<>(texts), Optional::of),
        config,
        new VariableExpander(environment),
        new ArrayList<>());
  }

  /** Returns the texts that {@link #parse} takes. An unreadable file adds a fault instead. */
  public Map<String, String> viewTexts(ProjectConfig config, List<Fault> faults) {
    Map<String, String> texts = new TreeMap<>();
    texts(config, faults).forEach((file, text) -> text.ifPresent(found -> texts.put(file, found)));
    return texts;
  }

  /** Returns the name of the view in a file, such as {@code views/sales.yaml}. */
  public static String viewName(String file) {
    return file.substring(file.lastIndexOf('/') + 1).replaceFirst("\\.[^.]*$", "");
  }

  /** Reads each view's file. One that cannot be read adds a fault, and has no text. */
  private Map<String, Optional<String>> texts(ProjectConfig config, List<Fault> faults) {
    Map<String, Optional<String>> files = new LinkedHashMap<>();
    try {
      for (Path path : viewFiles()) {
        String file = VIEWS + "/" + path.getFileName();
        FileFaults found = new FileFaults(file);
        files.put(file, TextFile.read(path, config.limits().yaml(), found));
        faults.addAll(found.all());
      }
    } catch (IOException e) {
      String problem =
          Files.isDirectory(dir.resolve(VIEWS))
              ? "the views folder cannot be read: " + TextFile.reason(e)
              : "'" + dir + "' has no views folder; put each metric view in views/NAME.yaml";
      faults.add(new Fault(VIEWS_FOLDER, problem));
    }
    return files;
  }

  private static ProjectFiles views(
      Map<String, Optional<String>> files,
      ProjectConfig config,
      VariableExpander variables,
      List<Fault> faults) {
    YamlLimits limits = config.limits().yaml();
    List<ViewDefinition> views = new ArrayList<>();
    Set<String> broken = new HashSet<>();
    Map<String, String> texts = new HashMap<>();
    Map<String, String> fileByName = new HashMap<>();
    for (var entry : files.entrySet()) {
      String file = entry.getKey();
      String name = viewName(file);
      FileFaults found = new FileFaults(file);
      Optional<String> contents = entry.getValue();
      Optional<ViewDefinition> view =
          contents.flatMap(text -> ViewReader.read(name, text, limits, variables::expand, found));
      String earlier = fileByName.putIfAbsent(name.toLowerCase(Locale.ROOT), file);
      if (earlier == null) {
        view.ifPresent(views::add);
        contents.ifPresent(text -> texts.put(name, text));
      } else {
        texts.remove(viewName(earlier));
        found.add(1, "view '" + name + "' is also defined by " + earlier + " (names ignore case)");
      }
      if (contents.isEmpty() || !found.all().isEmpty()) {
        broken.add(name);
        faults.addAll(found.all());
      }
    }
    return new ProjectFiles(config, views, faults, broken, texts);
  }

  /** Reads only the settings, or returns empty if they have faults. */
  public Optional<ProjectConfig> settings() {
    FileFaults faults = new FileFaults(CONFIG);
    return Optional.of(readConfig(faults)).filter(config -> faults.all().isEmpty());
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

  private ProjectConfig readConfig(FileFaults faults) {
    Path file = dir.resolve(CONFIG);
    if (isPresent(dir.resolve(MISNAMED_CONFIG))) {
      faults.add(1, "quern.yml is not read; settings belong in quern.yaml");
    }
    if (!isPresent(file)) {
      return ProjectConfig.DEFAULT;
    }
    return TextFile.read(file, YamlLimits.DEFAULT, faults)
        .flatMap(text -> ConfigReader.read(text, variables, faults))
        .orElse(ProjectConfig.DEFAULT);
  }

  /** Returns the view files, sorted by name. */
  private List<Path> viewFiles() throws IOException {
    return MoreFiles.listFiles(dir.resolve(VIEWS)).stream()
        .filter(file -> VIEW_FILE.matcher(file.getFileName().toString()).matches())
        .sorted()
        .toList();
  }

  /** Returns true for a dangling link too, since that is a fault rather than an absent file. */
  private static boolean isPresent(Path file) {
    return !Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
  }
}

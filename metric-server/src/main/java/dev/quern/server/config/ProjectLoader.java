package dev.quern.server.config;

import dev.quern.model.error.Fault;
import dev.quern.model.error.Location;
import dev.quern.model.view.ViewDefinition;
import dev.quern.model.yaml.FileFaults;
import dev.quern.model.yaml.TextFile;
import dev.quern.model.yaml.ViewReader;
import dev.quern.model.yaml.YamlLimits;
import java.io.IOException;
import java.nio.file.Files;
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
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code quern.yaml} and {@code views/}. Bad input gives faults, never an exception. */
public final class ProjectLoader {
  private static final Pattern AUTH_SECTION = Pattern.compile("(?ms)^auth:.*?(?=^\\w|\\z)");

  private final Map<String, String> environment;

  /** A loader that takes the values of {@code ${NAME}} in the settings from {@code environment}. */
  public ProjectLoader(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  /**
   * A value that changes when a project file is added, edited or removed. It opens no file. Take it
   * before {@link #load}, so that an edit made during the load is not missed.
   */
  public static String stamp(Path projectDir) {
    return new ProjectFolder(projectDir).stamp();
  }

  public ProjectFiles load(Path projectDir) {
    if (!Files.isDirectory(projectDir)) {
      Fault missing =
          new Fault(
              new Location(ProjectFolder.VIEWS, 1),
              "the project folder '"
                  + projectDir
                  + "' "
                  + (Files.exists(projectDir) ? "is a file, not a folder" : "does not exist"));
      return new ProjectFiles(
          ProjectConfig.DEFAULT, List.of(), List.of(missing), Set.of(), Map.of());
    }
    FileFaults configFaults = new FileFaults(ProjectFolder.CONFIG);
    ProjectConfig config = readConfig(projectDir, configFaults);
    List<Fault> faults = new ArrayList<>(configFaults.all());
    return views(texts(projectDir, config, faults), config, faults);
  }

  /** Reads views from their texts, by the paths of their files in a project. */
  public static ProjectFiles parse(Map<String, String> texts, ProjectConfig config) {
    Map<String, Function<FileFaults, Optional<String>>> files = new TreeMap<>();
    texts.forEach((file, text) -> files.put(file, faults -> Optional.of(text)));
    return views(files, config, new ArrayList<>());
  }

  /** What {@link #parse} takes. A file that cannot be read adds a fault instead. */
  public static Map<String, String> viewTexts(
      Path projectDir, ProjectConfig config, List<Fault> faults) {
    Map<String, String> texts = new TreeMap<>();
    texts(projectDir, config, faults)
        .forEach(
            (file, reader) -> {
              FileFaults found = new FileFaults(file);
              reader.apply(found).ifPresent(text -> texts.put(file, text));
              faults.addAll(found.all());
            });
    return texts;
  }

  /** The name of the view in a file, such as {@code views/sales.yaml}. */
  public static String viewName(String file) {
    return file.substring(file.lastIndexOf('/') + 1).replaceFirst("\\.[^.]*$", "");
  }

  private static Map<String, Function<FileFaults, Optional<String>>> texts(
      Path projectDir, ProjectConfig config, List<Fault> faults) {
    Map<String, Function<FileFaults, Optional<String>>> files = new LinkedHashMap<>();
    for (Path path : viewFiles(projectDir, faults)) {
      files.put(
          ProjectFolder.VIEWS + "/" + path.getFileName(),
          found -> TextFile.read(path, config.limits().yaml(), found));
    }
    return files;
  }

  private static ProjectFiles views(
      Map<String, Function<FileFaults, Optional<String>>> files,
      ProjectConfig config,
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
      Optional<String> contents = entry.getValue().apply(found);
      Optional<ViewDefinition> view =
          contents.flatMap(text -> ViewReader.read(name, text, limits, found));
      String earlier = fileByName.putIfAbsent(name.toLowerCase(Locale.ROOT), file);
      if (earlier == null) {
        view.ifPresent(views::add);
        contents.ifPresent(text -> texts.put(name, text));
      } else {
        texts.remove(viewName(earlier));
        found.add(1, "view '" + name + "' is also defined by " + earlier + " (names ignore case)");
      }
      if (!found.all().isEmpty()) {
        broken.add(name);
        faults.addAll(found.all());
      }
    }
    return new ProjectFiles(config, views, faults, broken, texts);
  }

  /** The settings alone, unless they have faults. */
  public Optional<ProjectConfig> settings(Path projectDir) {
    FileFaults faults = new FileFaults(ProjectFolder.CONFIG);
    return Optional.of(readConfig(projectDir, faults)).filter(config -> faults.all().isEmpty());
  }

  /**
   * What can be read of {@code auth.users} in settings that have faults. The section is read by
   * itself if the file as a whole is not YAML.
   */
  public Optional<List<AuthConfig.User>> usersDespiteFaults(Path projectDir) {
    FileFaults ignored = new FileFaults(ProjectFolder.CONFIG);
    return TextFile.read(projectDir.resolve(ProjectFolder.CONFIG), YamlLimits.DEFAULT, ignored)
        .stream()
        .flatMap(
            text ->
                Stream.concat(
                    Stream.of(text), AUTH_SECTION.matcher(text).results().map(MatchResult::group)))
        .flatMap(text -> ConfigReader.read(text, new Environment(environment), ignored).stream())
        .findFirst()
        .map(ProjectConfig::auth)
        .map(AuthConfig::users);
  }

  private ProjectConfig readConfig(Path projectDir, FileFaults faults) {
    Path file = projectDir.resolve(ProjectFolder.CONFIG);
    if (ProjectFolder.isPresent(projectDir.resolve(ProjectFolder.MISNAMED_CONFIG))) {
      faults.add(1, "quern.yml is not read; settings belong in quern.yaml");
    }
    if (!ProjectFolder.isPresent(file)) {
      return ProjectConfig.DEFAULT;
    }
    return TextFile.read(file, YamlLimits.DEFAULT, faults)
        .flatMap(text -> ConfigReader.read(text, new Environment(environment), faults))
        .orElse(ProjectConfig.DEFAULT);
  }

  private static List<Path> viewFiles(Path projectDir, List<Fault> faults) {
    try {
      return new ProjectFolder(projectDir).viewFiles();
    } catch (IOException e) {
      faults.add(
          new Fault(
              new Location(ProjectFolder.VIEWS, 1),
              Files.isDirectory(projectDir.resolve(ProjectFolder.VIEWS))
                  ? "the views folder cannot be read: " + TextFile.reason(e)
                  : "'"
                      + projectDir
                      + "' has no views folder; put each metric view in views/NAME.yaml"));
      return List.of();
    }
  }
}

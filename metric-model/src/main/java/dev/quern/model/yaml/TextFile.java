package dev.quern.model.yaml;

import dev.quern.model.error.Fault;
import dev.quern.model.error.LimitText;
import dev.quern.model.text.MalformedTextException;
import dev.quern.model.text.TextReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** Reads a whole YAML or SQL file, and reports what prevents that as a fault of the file. */
public final class TextFile {

  private TextFile() {}

  static String tooLarge(YamlLimits limits) {
    return "the file is larger than the limit of "
        + LimitText.size(limits.bytes())
        + LimitText.key("yaml_size");
  }

  /** Reads a file other than YAML, and tells {@code faults} if it cannot. */
  public static Optional<String> read(Path path, Consumer<Fault> faults) throws IOException {
    FileFaults found = new FileFaults(path.toString());
    Optional<String> text = decode(Files.readAllBytes(path), found);
    found.all().forEach(faults);
    return text;
  }

  public static Optional<String> read(Path path, YamlLimits limits, FileFaults faults) {
    if (Files.isSymbolicLink(path) && Files.notExists(path)) {
      faults.add(1, "the file is a link to something that does not exist");
      return Optional.empty();
    }
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      faults.add(1, "this is not a regular file");
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(limits.bytes() + 1);
      if (bytes.length <= limits.bytes()) {
        return decode(bytes, faults);
      }
      faults.add(1, tooLarge(limits));
    } catch (IOException e) {
      faults.add(1, "the file cannot be read: " + reason(e));
    }
    return Optional.empty();
  }

  public static String reason(IOException e) {
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }

  private static Optional<String> decode(byte[] bytes, FileFaults faults) throws IOException {
    try (TextReader text = TextReader.open(new ByteArrayInputStream(bytes))) {
      return Optional.of(IOUtils.toString(text));
    } catch (MalformedTextException e) {
      faults.add((int) e.line(), "this line is " + e.problem() + "; save the file as UTF-8");
      return Optional.empty();
    }
  }
}

package dev.quern.model.yaml;

import dev.quern.model.error.Fault;
import dev.quern.model.error.LimitText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a file of bounded size as UTF-8 or UTF-16, refusing to guess at any other encoding. */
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

  private static Optional<String> decode(byte[] bytes, FileFaults faults) {
    Charset charset = charsetOf(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean malformed = charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    text.flip();
    if (malformed) {
      int line = 1 + (int) text.chars().filter(c -> c == '\n').count();
      faults.add(line, "this line is not valid " + charset + "; save the file as UTF-8");
      return Optional.empty();
    }
    return Optional.of(text.toString());
  }

  /** As YAML prescribes: by the byte order mark, or else by the zero half of an ASCII character. */
  private static Charset charsetOf(byte[] bytes) {
    if (bytes.length < 2) {
      return StandardCharsets.UTF_8;
    }
    if (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF)) {
      return StandardCharsets.UTF_16BE;
    }
    if (bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)) {
      return StandardCharsets.UTF_16LE;
    }
    return StandardCharsets.UTF_8;
  }
}

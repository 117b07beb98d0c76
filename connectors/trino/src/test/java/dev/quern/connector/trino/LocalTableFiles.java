package dev.quern.connector.trino;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Lets Iceberg's own library commit to a table of the Trino that {@code scripts/trino.sh} runs. For
 * another one with a catalog on local files, {@code QUERN_TEST_TRINO_FILES} names their folder.
 */
final class LocalTableFiles extends BaseMetastoreTableOperations {
  private static final Pattern METADATA = Pattern.compile("\"metadata_location\" *: *\"([^\"]+)\"");

  private final Path entry;

  LocalTableFiles(String schema, String table) {
    this.entry = root().resolve(schema).resolve(table).resolve(".trinoSchema");
    assumeTrue(Files.exists(entry), "Trino's files are not in " + root());
  }

  private static Path root() {
    Map<String, String> env = System.getenv();
    int port = URI.create(env.get("QUERN_TEST_TRINO").substring("jdbc:".length())).getPort();
    String cache = env.getOrDefault("XDG_CACHE_HOME", env.get("HOME") + "/.cache");
    return Path.of(
        env.getOrDefault(
            "QUERN_TEST_TRINO_FILES", cache + "/trino-local/quern-" + port + "/tables"));
  }

  @Override
  protected String tableName() {
    return entry.toString();
  }

  @Override
  protected void doRefresh() {
    try {
      refreshFromMetadataLocation(
          METADATA.matcher(Files.readString(entry)).results().findFirst().orElseThrow().group(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void doCommit(TableMetadata base, TableMetadata next) {
    String location = writeNewMetadata(next, currentVersion() + 1);
    try {
      Files.writeString(
          entry, Files.readString(entry).replace(base.metadataFileLocation(), location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public FileIO io() {
    return new LocalIo();
  }

  private static final class LocalIo implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      return new LocalFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      return new LocalFile(location);
    }

    @Override
    public void deleteFile(String location) {
      new LocalFile(location).file().delete();
    }
  }

  private record LocalFile(String location) implements InputFile, OutputFile {
    File file() {
      return root().resolve(location.replaceFirst("^local:/+", "")).toFile();
    }

    @Override
    public long getLength() {
      return file().length();
    }

    @Override
    public boolean exists() {
      return file().exists();
    }

    @Override
    public SeekableInputStream newStream() {
      return org.apache.iceberg.Files.localInput(file()).newStream();
    }

    @Override
    public PositionOutputStream create() {
      return org.apache.iceberg.Files.localOutput(file()).create();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return org.apache.iceberg.Files.localOutput(file()).createOrOverwrite();
    }

    @Override
    public InputFile toInputFile() {
      return this;
    }
  }
}

package dev.quern.connector.duckdb.plain;

import dev.quern.warehouse.format.DataFile;
import dev.quern.warehouse.format.FileInspector;
import dev.quern.warehouse.format.FileInspector.Inspection;
import dev.quern.warehouse.format.TableFormat;
import dev.quern.warehouse.format.TableLocation;
import dev.quern.warehouse.format.TableVersion;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table that is one file, or all the data files in a folder and below it. */
public final class PlainFileFormat implements TableFormat {
  @Override
  public boolean recognizes(TableLocation location) {
    return true;
  }

  @Override
  public boolean isFallback() {
    return true;
  }

  @Override
  public TableHandle newHandle() {
    return new Handle();
  }

  private static final class Handle implements TableHandle {
    private volatile @Nullable PlainFileVersion latest;
    private volatile boolean hasHadFiles;

    @Override
    public Optional<TableVersion> pin(TableLocation location, FileInspector engine) {
      FileListing listing = FileListing.of(location);
      PlainFileVersion last = latest;
      if (last != null && last.files().equals(listing.files())) {
        return Optional.of(last);
      }
      if (listing.files().isEmpty() && !hasHadFiles) {
        return Optional.empty();
      }
      hasHadFiles = true;
      return inspect(location, listing, engine);
    }

    private synchronized Optional<TableVersion> inspect(
        TableLocation location, FileListing listing, FileInspector engine) {
      List<DataFile> files = listing.files();
      PlainFileVersion last = latest;
      if (last != null && last.files().equals(files)) {
        return Optional.of(last);
      }
      listing.refuseUnfinishedWrite(last == null ? List.of() : last.contents());
      Optional<Inspection> found = engine.inspect(files);
      if (found.isPresent()) {
        PlainFileVersion version = PlainFileVersion.of(location.table(), found.get());
        latest = version;
        return Optional.of(version);
      }
      if (!files.isEmpty()) {
        throw files.get(0).unreadable("it is empty, and so names no columns");
      }
      return Optional.empty();
    }
  }
}

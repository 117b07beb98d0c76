package dev.quern.server.demo;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.terminal.Progress;
import dev.quern.warehouse.Connectors;
import io.trino.tpch.Distributions;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes TPC-H as Parquet files, one on each core at a time. */
public final class TpchGenerator {
  /**
   * The standard 300 MB pool takes seconds to make, and only fills comments, which are left out.
   */
  private static final int TEXT_POOL_BYTES = 1 << 20;

  /** The fact table has this many files up to scale 1, and more beyond, so each fits in memory. */
  private static final int FACT_FILES = 8;

  /** The slices {@code first} to {@code last} of a table, and where they go. */
  private record Piece(TpchSource<?> source, int first, int last, Path file) {}

  private final double scale;
  private final TextPool text =
      new TextPool(TEXT_POOL_BYTES, Distributions.getDefaultDistributions());

  TpchGenerator(double scale) {
    this.scale = scale;
  }

  /** Writes a folder for each table, with every row, and shows no progress. */
  public static void writeAll(double scale, Path tables) throws InterruptedException {
    TpchGenerator generator = new TpchGenerator(scale);
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Progress unseen = new Progress(nowhere, Progress.Style.MARKS, "", generator.steps());
    generator.write(tables, tables.resolve("lineitem/last.parquet"), unseen);
  }

  /** Returns how far {@link #write} advances its progress. */
  long steps() {
    return TpchSource.ALL.stream().mapToLong(TpchSource::slices).sum();
  }

  /** Writes a folder for each table, but puts the last order lines in {@code lateFile}. */
  void write(Path tables, Path lateFile, Progress progress) throws InterruptedException {
    List<Piece> pieces = pieces(tables, lateFile);
    ExecutorService cores =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      CompletionService<Path> written = new ExecutorCompletionService<>(cores);
      pieces.forEach(piece -> written.submit(() -> write(piece, progress)));
      for (int left = pieces.size(); left > 0; left--) {
        written.take().get();
      }
    } catch (ExecutionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new QuernException(
          ErrorCode.STORAGE_FAILURE, "cannot write the data in " + tables + ": " + cause, cause);
    } finally {
      cores.shutdownNow();
    }
  }

  private List<Piece> pieces(Path tables, Path lateFile) {
    int factSlices = TpchSource.LINES.slices();
    int slicesPerFile = (int) Math.ceil(factSlices / (FACT_FILES * Math.max(1, scale)));
    List<Piece> pieces = new ArrayList<>();
    for (TpchSource<?> source : TpchSource.ALL) {
      int end = source.equals(TpchSource.LINES) ? factSlices - 1 : source.slices();
      for (int first = 1; first <= end; first += slicesPerFile) {
        String name = String.format(Locale.ROOT, "part-%03d.parquet", (first - 1) / slicesPerFile);
        int last = Math.min(end, first + slicesPerFile - 1);
        pieces.add(new Piece(source, first, last, tables.resolve(source.name()).resolve(name)));
      }
    }
    pieces.add(new Piece(TpchSource.LINES, factSlices, factSlices, lateFile));
    return pieces;
  }

  private Path write(Piece piece, Progress progress) throws IOException {
    Path file = piece.file().toAbsolutePath();
    Files.createDirectories(file.getParent());
    Iterator<Iterator<@Nullable Object[]>> slices =
        IntStream.rangeClosed(piece.first(), piece.last())
            .mapToObj(
                slice -> {
                  progress.advance(1);
                  return piece.source().slice(scale, slice, text);
                })
            .iterator();
    Connectors.embedded().writeParquet(file, piece.source().columns(), Iterators.concat(slices));
    return file;
  }
}

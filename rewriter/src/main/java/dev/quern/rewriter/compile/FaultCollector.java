package dev.quern.rewriter.compile;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Fault;
import dev.quern.model.error.Location;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.model.view.Snippet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Collects the faults of one view. */
final class FaultCollector {
  private final List<Fault> faults = new ArrayList<>();
  private final List<Fault> warnings = new ArrayList<>();
  private boolean skipped;

  /** Thrown for something that depends on a part whose fault is already reported. */
  static final class AlreadyReported extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  List<Fault> all() {
    return faults;
  }

  /** Returns what is wrong, but does not keep the view from being served. */
  List<Fault> warnings() {
    return warnings;
  }

  void warn(Location at, String message) {
    warnings.add(new Fault(at, message));
  }

  /** Returns whether nothing failed, here or in a part that this view depends on. */
  boolean isClean() {
    return faults.isEmpty() && !skipped;
  }

  void add(Snippet at, String message) {
    faults.add(new Fault(at.location(), message));
  }

  /** Runs a step. If it fails, records the fault at the snippet's line and returns empty. */
  <T> Optional<T> attempt(Snippet at, Supplier<T> step) {
    if (at.isUnreadable()) {
      skipped = true;
      return Optional.empty();
    }
    try {
      return Optional.of(step.get());
    } catch (QuernException e) {
      if (e.code() == ErrorCode.WAREHOUSE_UNAVAILABLE) {
        throw e;
      }
      int line = at.location().line() + e.position().map(Position::line).orElse(1) - 1;
      faults.add(new Fault(new Location(at.location().file(), line), e.getMessage()));
    } catch (StackOverflowError e) {
      add(at, "The expression nests too deeply");
    } catch (AlreadyReported e) {
      skipped = true;
    }
    return Optional.empty();
  }
}

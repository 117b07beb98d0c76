package dev.quern.materializer.advisor;

import dev.quern.history.LoggedShape;
import java.util.List;

/** Advises on the shapes of an imported query log. */
public interface LogAdvisor {
  /** Returns what the advisor would choose for the log alone. It may sample, but builds nothing. */
  LogAdvice consider(List<LoggedShape> log);

  /** Adds the log to the demand. Returns how many of its queries no log had added before. */
  long seed(List<LoggedShape> log);
}

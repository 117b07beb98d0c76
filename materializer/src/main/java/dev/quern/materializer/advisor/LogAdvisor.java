package dev.quern.materializer.advisor;

import dev.quern.history.LoggedShape;
import java.util.List;

/** What the advisor does with the shapes of a query log from elsewhere. */
public interface LogAdvisor {
  /** What it would choose for the log alone, in any mode. It may sample, and builds nothing. */
  LogAdvice consider(List<LoggedShape> log);

  /** Adds the log to the demand. Returns how many of its queries no log had added before. */
  long seed(List<LoggedShape> log);
}

package dev.quern.server.http.body;

import dev.quern.materializer.BackgroundWork;
import dev.quern.materializer.Replica;
import dev.quern.materializer.ReplicaRole;
import dev.quern.model.error.Fault;
import dev.quern.server.engine.Availability;
import dev.quern.server.project.BrokenView;
import dev.quern.server.project.LiveProject;
import dev.quern.server.project.ProjectState;
import java.util.List;

/** The state of the warehouse, of background work and of the project's files. */
public record StatusBody(
    Availability warehouse,
    boolean paused,
    boolean loading,
    int views,
    List<Broken> brokenViews,
    List<FileFault> faults,
    boolean restartNeeded,
    ReplicaRole replica) {

  /** A view whose file does not compile. */
  public record Broken(String name, BrokenView.Serving serving) {}

  /** Something wrong at a line of a project file. */
  public record FileFault(String file, int line, String message) {
    static FileFault of(Fault fault) {
      return new FileFault(fault.location().file(), fault.location().line(), fault.message());
    }
  }

  public static StatusBody of(
      LiveProject project, Availability warehouse, BackgroundWork background, Replica replica) {
    ProjectState state = project.inspect();
    return new StatusBody(
        warehouse,
        background.isPaused(),
        project.isLoading(),
        state.views().all().size(),
        state.brokenViews().stream().map(view -> new Broken(view.name(), view.serving())).toList(),
        state.faults().stream().map(FileFault::of).toList(),
        state.restartNeeded(),
        replica.role());
  }
}

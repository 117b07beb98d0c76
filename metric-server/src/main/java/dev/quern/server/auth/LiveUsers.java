package dev.quern.server.auth;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.server.config.AuthConfig;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectLoader;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows edits to {@code auth.users}. It needs no warehouse, so an outage delays no removal. */
public final class LiveUsers {

  private final ProjectLoader loader;

  @GuardedBy("this")
  private List<AuthConfig.User> configured;

  @GuardedBy("this")
  private String stamp = "";

  private volatile UserSnapshot current;

  /** The users in the file as it is now, even if it has faults, or null if they cannot be read. */
  private volatile @Nullable Set<AuthConfig.User> written;

  public LiveUsers(ProjectLoader loader, List<AuthConfig.User> configured) {

    this.loader = loader;
    this.configured = configured;
    this.current = new UserSnapshot(configured);
    this.written = Set.copyOf(configured);
  }

  /** Reloads the users if the file has changed. A file without {@code auth} changes nothing. */
  public synchronized void poll() {
    String now = loader.stamp();
    if (now.equals(stamp)) {
      return;
    }
    stamp = now;
    ProjectConfig settings = loader.settings().orElse(null);
    if (settings == null) {
      written = loader.usersDespiteFaults().map(Set::copyOf).orElse(null);
      return;
    }
    AuthConfig auth = settings.auth();
    if (auth != null && !auth.users().equals(configured)) {
      configured = auth.users();
      current = new UserSnapshot(configured);
    }
    written = Set.copyOf(configured);
  }

  /** Returns whether an edit that has faults has changed or removed the user. */
  boolean isEdited(AuthConfig.User user) {
    Set<AuthConfig.User> now = written;
    return now != null && !now.contains(user);
  }

  /** Returns whether the file is so broken that its users cannot be read. */
  boolean areUnreadable() {
    return written == null;
  }

  UserSnapshot current() {
    return current;
  }

  public boolean has(String name) {
    return current.find(name).isPresent();
  }
}

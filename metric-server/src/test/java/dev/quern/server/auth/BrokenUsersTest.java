package dev.quern.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.server.Shop;
import dev.quern.server.config.ProjectLoader;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A broken quern.yaml leaves nobody with rights that it may have taken away. */
class BrokenUsersTest {
  private static final String USERS =
      """
      auth:
        users:
          - {name: root, password: a, roles: [admin], acts_for: '*'}
          - {name: ana, password: b, roles: [admin], attributes: {region: [ASIA, EUROPE]}}
      """;

  private Shop shop;
  private LiveUsers users;
  private Authorizer rights;

  @BeforeEach
  void start(@TempDir Path dir) {
    shop = new Shop(dir);
    shop.write("quern.yaml", USERS);
    var loader = new ProjectLoader(dir, Map.of());
    users = new LiveUsers(loader, loader.settings().orElseThrow().auth().users());
    rights = new Authorizer(users, Entitlements.NONE, Clock.systemUTC());
  }

  @ParameterizedTest
  @ValueSource(strings = {"refrsh: manual\n", "refresh: [\n"})
  void aFaultElsewhereStopsOnlyTheEditedUser(String fault) {
    String edited = USERS.replace(", EUROPE", "");
    write(edited + fault);
    assertThat(rights.requester(as("root"), null).viewer().isAdmin()).isTrue();
    assertThatThrownBy(() -> rights.requester(as("ana"), null)).hasMessageContaining("has faults");
    assertThatThrownBy(() -> rights.requester(as("root"), "ana")).hasMessageContaining("'ana'");
    assertThatThrownBy(() -> rights.operatorRoles(as("ana"), null)).hasMessageContaining("'ana'");

    write(edited);
    assertThat(rights.requester(as("ana"), null).viewer().attribute("region"))
        .containsExactly("ASIA");
  }

  @Test
  void unreadableUsersStopEveryQueryButNotTheAdminsRoutes() {
    write(USERS.replace(", EUROPE]", ""));
    assertThatThrownBy(() -> rights.requester(as("root"), null)).hasMessageContaining("has faults");
    assertThat(rights.operatorRoles(as("root"), null)).containsExactly("admin");
  }

  private void write(String settings) {
    shop.write("quern.yaml", settings);
    users.poll();
  }

  private Credential as(String name) {
    return users.current().credential(name).orElseThrow();
  }
}

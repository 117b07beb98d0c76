package dev.quern.server.boot;

import dev.quern.history.QueryHistory;
import dev.quern.history.auditlog.AuditLog;
import dev.quern.materializer.BackgroundWork;
import dev.quern.materializer.MaterializationStatuses;
import dev.quern.materializer.Replica;
import dev.quern.materializer.advisor.AdvisorService;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.migration.comparison.TableCheck;
import dev.quern.model.table.Catalog;
import dev.quern.server.audit.AuditRecorder;
import dev.quern.server.auth.OidcTokenVerifier;
import dev.quern.server.auth.TokenVerifier;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.engine.WarehouseHealth;
import dev.quern.server.http.EndpointResource.Endpoints;
import dev.quern.server.http.guard.AccessControl;
import dev.quern.server.http.guard.Loopback;
import dev.quern.server.migration.ImpactCheck;
import dev.quern.server.project.LiveProject;
import dev.quern.server.query.CatalogAnswers;
import dev.quern.server.query.QueryService;
import io.quarkus.oidc.TenantIdentityProvider;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Offers the parts of the open project to the HTTP resources. */
@Singleton
final class Beans {
  private final OpenProject open = ServerLauncher.launch().project();

  @Produces
  ProjectConfig config() {
    return open.config();
  }

  @Produces
  LiveProject project() {
    return open.project();
  }

  @Produces
  RefreshService refresh() {
    return open.materializer().refresh();
  }

  @Produces
  AdvisorService advisor() {
    return open.materializer().advisor();
  }

  @Produces
  QueryHistory history() {
    return open.materializer().history();
  }

  @Produces
  BackgroundWork background() {
    return open.materializer().background();
  }

  @Produces
  MaterializationStatuses statuses() {
    return open.materializer().statuses();
  }

  @Produces
  Replica replica() {
    return open.materializer().replica();
  }

  @Produces
  AuditLog auditLog() {
    return history().auditLog();
  }

  @Produces
  WarehouseHealth health() {
    return open.health();
  }

  @Produces
  Catalog catalog() {
    return open.catalog();
  }

  @Produces
  Endpoints endpoints() {
    return new Endpoints(ServerLauncher.launch().options().pgPort());
  }

  @Produces
  AuditRecorder audit() {
    return open.audit();
  }

  @Produces
  TableCheck tableCheck() {
    return open.tableCheck();
  }

  @Produces
  ImpactCheck impactCheck() {
    return open.impactCheck();
  }

  @Produces
  CatalogAnswers catalogAnswers() {
    return open.catalogAnswers();
  }

  @Produces
  QueryService queries() {
    return open.queries();
  }

  @Produces
  AccessControl access() {
    boolean isLoopback = Loopback.isNamedBy(ServerLauncher.launch().options().host());
    return new AccessControl(open.config().auth(), isLoopback, open.passwords(), open.rights());
  }

  @Produces
  @Singleton
  TokenVerifier tokens(Instance<TenantIdentityProvider> quarkus) {
    return open.config()
        .oidc()
        .<TokenVerifier>map(issuer -> new OidcTokenVerifier(issuer, quarkus.get()))
        .orElse(TokenVerifier.NONE);
  }
}

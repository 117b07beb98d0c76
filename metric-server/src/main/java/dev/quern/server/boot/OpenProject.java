package dev.quern.server.boot;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.bi.catalog.SystemCatalog;
import dev.quern.history.QueryHistory;
import dev.quern.materializer.MaterializerServices;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.migration.comparison.TableCheck;
import dev.quern.migration.comparison.TableVerifier;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Fault;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.plan.Planner;
import dev.quern.server.admission.Admission;
import dev.quern.server.audit.AuditRecorder;
import dev.quern.server.auth.Authorizer;
import dev.quern.server.auth.EntitlementTable;
import dev.quern.server.auth.Entitlements;
import dev.quern.server.auth.LiveUsers;
import dev.quern.server.auth.PasswordVerifier;
import dev.quern.server.catalog.CatalogService;
import dev.quern.server.catalog.ProjectContents;
import dev.quern.server.config.AuthConfig;
import dev.quern.server.config.Limits;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.engine.WatchedWarehouse;
import dev.quern.server.metrics.BackgroundReporter;
import dev.quern.server.metrics.BudgetGauges;
import dev.quern.server.metrics.Meters;
import dev.quern.server.metrics.QueryMetrics;
import dev.quern.server.metrics.ServerMetrics;
import dev.quern.server.metrics.StateGauges;
import dev.quern.server.metrics.StatementLog;
import dev.quern.server.metrics.UsageMetrics;
import dev.quern.server.migration.ImpactCheck;
import dev.quern.server.project.LiveProject;
import dev.quern.server.query.CatalogAnswers;
import dev.quern.server.query.QueryRecorder;
import dev.quern.server.query.QueryService;
import dev.quern.server.query.StatementPlanner;
import dev.quern.server.query.WarmUp;
import dev.quern.warehouse.Warehouse;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The parts that serve one project, put together without Quarkus. */
public final class OpenProject implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(OpenProject.class.getName());

  @GuardedBy("this")
  private final Deque<Runnable> closers = new ArrayDeque<>();

  private Runnable renewLock = () -> {};
  private final ProjectConfig config;
  private final WatchedWarehouse warehouse;
  private final MaterializerServices materializer;
  private final AuditRecorder audit;
  private final LiveProject project;
  private final Admission admission;
  private final QueryService queries;
  private final CatalogService systemCatalog;
  private final CatalogAnswers catalogAnswers;

  private final StateGauges gauges;
  private final UsageMetrics usage;
  private final BudgetGauges budgets;
  private final LiveUsers users;
  private final PasswordVerifier passwords;
  private final Authorizer authorizer;
  private final TableCheck tableCheck;
  private final ImpactCheck impactCheck;

  /**
   * Opens the project's warehouse and state, and compiles its views.
   *
   * @throws QuernException if it is no project, its settings are faulty or another server has it
   */
  public OpenProject(Path dir, MeterRegistry registry, StatementLog.Scope logged, Clock clock) {

    ProjectLoader loader = new ProjectLoader(dir, System.getenv());
    config = settings(loader);
    try {
      Path stateDir = dir.resolve(".quern");
      // With shared state and a remote warehouse, nothing is written to the folder.
      if (config.materializer().state() == null || config.warehouse().connector().isEmbedded()) {
        FolderLock lock = new FolderLock(stateDir);
        closers.push(lock::release);
        renewLock = lock::keepUp;
      }
      var meters = new Meters(registry);
      var metrics = new ServerMetrics(meters);
      Warehouse engine = config.warehouse().open(dir, config.materializer().localTierBytes());
      warehouse = new WatchedWarehouse(engine, metrics::warehouseFailed, clock);
      closers.push(warehouse::close);

      var events = new BackgroundReporter(meters, () -> project().reloadTables());
      materializer =
          MaterializerServices.open(stateDir, warehouse, config.materializer(), clock, events);
      closers.push(materializer::close);
      RefreshService refresh = materializer.refresh();
      QueryHistory history = materializer.history();

      AuthConfig auth = config.auth();
      users = new LiveUsers(loader, auth == null ? List.of() : auth.users());

      audit = new AuditRecorder(history.auditLog(), users::has, clock);

      project =
          new LiveProject(loader, config, warehouse, materializer::serve, audit::rejected, clock);
      closers.push(project::close);
      Limits limits = config.limits();
      admission = new Admission(limits.queries(), metrics::queryWaited);
      var planner = new StatementPlanner(project, limits, clock);
      var listener = new QueryMetrics(meters).andThen(new StatementLog(logged));
      var recorder = new QueryRecorder(history, audit, listener);
      queries =
          new QueryService(
              planner, materializer.serving(), warehouse, admission, recorder, config, clock);
      var contents = new ProjectContents(project, materializer.statuses(), refresh, history);
      SystemCatalog catalog = SystemCatalog.open(contents);
      systemCatalog =
          new CatalogService(catalog, admission, audit, warehouse, config.queryTimeout());
      closers.push(systemCatalog::close);
      catalogAnswers = new CatalogAnswers(systemCatalog, project, planner, limits);

      passwords = new PasswordVerifier(users, clock);
      closers.push(passwords::close);
      AuthConfig.Entitlements table = auth == null ? null : auth.entitlements();
      var entitlements =
          table == null ? Entitlements.NONE : new EntitlementTable(table, warehouse, clock);
      authorizer = new Authorizer(users, entitlements, clock);
      // Reviews have their own planner, so that they do not push the queries' trees out of the
      // planner's cache.
      var reviewPlanner = new Planner(limits.sql());
      var verifier =
          new TableVerifier(
              materializer.sources(),
              materializer.sessions(),
              materializer.sources().joinChecks(),
              materializer.sessions().writer(),
              clock);
      tableCheck =
          new TableCheck(dir, project::withViews, warehouse, reviewPlanner, verifier, clock);
      impactCheck =
          new ImpactCheck(project, warehouse, config, reviewPlanner, refresh, history, clock);

      metrics.watch(warehouse.health());
      metrics.watch(admission);
      metrics.watch(queries.cache());
      metrics.watch(materializer);
      gauges = new StateGauges(meters, project, materializer.statuses(), clock);
      budgets = new BudgetGauges(meters, materializer.advisor(), config.materializer().advisor());
      usage = new UsageMetrics(registry, history::usageSinceStart);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private static ProjectConfig settings(ProjectLoader loader) {
    ProjectFiles files = loader.load();
    if (!files.configBroken() && loader.hasDefinitions()) {
      return files.config();
    }
    List<Fault> faults = files.faults();
    String first =
        files.configFault().map(Fault::toString).orElseGet(() -> faults.get(0).message());
    String more =
        faults.size() > 1 ? " (quern validate lists all " + faults.size() + " faults)" : "";
    throw new QuernException(ErrorCode.INVALID_DEFINITION, first + more);
  }

  public ProjectConfig config() {
    return config;
  }

  public MaterializerServices materializer() {
    return materializer;
  }

  public AuditRecorder audit() {
    return audit;
  }

  public LiveProject project() {
    return project;
  }

  public QueryService queries() {
    return queries;
  }

  public CatalogService systemCatalog() {
    return systemCatalog;
  }

  public CatalogAnswers catalogAnswers() {
    return catalogAnswers;
  }

  public Admission admission() {
    return admission;
  }

  public PasswordVerifier passwords() {
    return passwords;
  }

  public TableCheck tableCheck() {
    return tableCheck;
  }

  public ImpactCheck impactCheck() {
    return impactCheck;
  }

  public Authorizer authorizer() {
    return authorizer;
  }

  public WatchedWarehouse warehouse() {
    return warehouse;
  }

  void warmUp() {
    logFailures(
        () -> WarmUp.planner(project.lastLoaded().views(), warehouse.connector().dialect()));
  }

  /** Starts refreshing, advising and watching the project's files and the warehouse. */
  synchronized void startBackgroundWork() {
    materializer.background().start();
    List<Runnable> jobs =
        List.of(
            project::poll,
            users::poll,
            renewLock,
            warehouse.health()::keepUp,
            gauges::update,
            usage::update,
            budgets::update);
    ScheduledExecutorService watcher =
        Executors.newScheduledThreadPool(jobs.size(), task -> new Thread(task, "quern-watcher"));
    closers.push(watcher::shutdown);
    for (Runnable job : jobs) {
      var unused = watcher.scheduleWithFixedDelay(() -> logFailures(job), 0, 1, TimeUnit.SECONDS);
    }
  }

  private static void logFailures(Runnable job) {
    try {
      job.run();
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.WARNING, "Background work failed; queries go on", e);
    }
  }

  @Override
  public synchronized void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}

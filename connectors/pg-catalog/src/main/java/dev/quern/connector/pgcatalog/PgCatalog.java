package dev.quern.connector.pgcatalog;

import com.google.common.base.Suppliers;
import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.HeapShare;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.catalog.QueryKind;
import dev.quern.bi.catalog.SystemCatalog;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.tables.CatalogRows;
import dev.quern.bi.catalog.tables.CatalogSnapshot;
import dev.quern.bi.catalog.tables.ObjectNames;
import dev.quern.bi.type.ResultColumn;
import dev.quern.connector.pgcatalog.sandbox.CatalogResult;
import dev.quern.connector.pgcatalog.sandbox.Sandbox;
import dev.quern.connector.pgcatalog.translate.CatalogQueryDetector;
import dev.quern.connector.pgcatalog.translate.Ping;
import dev.quern.connector.pgcatalog.translate.Translation;
import dev.quern.model.error.Cancellation;
import dev.quern.sql.SqlText;
import java.security.Signature;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Answers a catalog query by translating it, and running it in a sandbox over the caller's tables.
 */
public final class PgCatalog implements SystemCatalog {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final CatalogContents contents;
  private final Sandbox sandbox;
  private final CatalogQueryDetector detector = new CatalogQueryDetector();
  private final HeapShare unread = HeapShare.oneIn(6);

  /** The entry that {@code ServiceLoader} finds. */
  public static final class Provider implements SystemCatalog.Provider {
    @Override
    public SystemCatalog open(CatalogContents contents) {
      return new PgCatalog(contents, TIMEOUT);
    }
  }

  PgCatalog(CatalogContents contents, Duration timeout) {
    this.contents = contents;
    this.sandbox = new Sandbox(timeout);
  }

  @Override
  public QueryKind kindOf(SqlText query) {
    return detector.kindOf(query);
  }

  @Override
  public Signature describe(Query query) {
    CatalogResult answer = answer(query, false, new Cancellation(), unread.claim());
    return new Signature(answer.parameters(), answer.columns());
  }

  @Override
  public List<ResultColumn> columns(Query query) {
    return describe(query).columns();
  }

  /** Reads all the rows first, so that a slow client holds nothing of the sandbox. */
  @Override
  public void run(Query query, ResultSink sink, Cancellation cancellation) {
    try (HeapShare.Claim claim = unread.claim()) {
      CatalogResult result = answer(query, true, cancellation, claim);
      sink.start(result.columns(), List.of());
      result.rows().forEach(sink::accept);
    }
  }

  @Override
  public void close() {
    sandbox.close();
  }

  private CatalogResult answer(
      Query query, boolean runs, Cancellation cancellation, HeapShare.Claim claim) {
    Optional<Ping> ping = Ping.of(query.statement());
    if (ping.isPresent()) {
      Object[] row = {ping.get().value()};
      return new CatalogResult(List.of(), List.of(ping.get().column()), List.<Object[]>of(row));
    }
    Caller caller = query.caller();
    Account account = caller.account();
    // Listing the views can wait, so it is done at most once, and only if the statement needs them.
    Supplier<CatalogSnapshot> snapshot =
        Suppliers.memoize(() -> new CatalogSnapshot(account.name(), contents.views(account)));
    Supplier<ObjectNames> names = () -> snapshot.get().names();
    Translation translation = Translation.of(query, names);
    CatalogRows rows =
        translation.relations().isEmpty()
            ? null
            : new CatalogRows(snapshot.get(), caller, contents);
    return sandbox.run(
        account,
        cancellation,
        workspace -> {
          workspace.useZone(caller.zone());
          if (rows != null) {
            workspace.load(translation.relations(), rows);
          }
          return workspace.answer(translation, names, runs, claim);
        });
  }
}

package dev.quern.bi.catalog;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.HeapShare;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.backend.SystemCatalog;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.engine.Result;
import dev.quern.bi.catalog.engine.Sandbox;
import dev.quern.bi.catalog.tables.LazySnapshot;
import dev.quern.bi.catalog.tables.Names;
import dev.quern.bi.catalog.tables.Rows;
import dev.quern.bi.catalog.translate.Claims;
import dev.quern.bi.catalog.translate.Ping;
import dev.quern.bi.catalog.translate.Translation;
import dev.quern.bi.sql.Statement;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import java.security.Signature;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Answers queries on {@code pg_catalog}, {@code information_schema} and {@code quern}. */
public final class PgCatalog implements SystemCatalog {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final CatalogContents contents;
  private final Sandbox sandbox;
  private final HeapShare unread = HeapShare.oneIn(6);

  public PgCatalog(CatalogContents contents) {
    this(contents, TIMEOUT);
  }

  PgCatalog(CatalogContents contents, Duration timeout) {
    this.contents = contents;
    this.sandbox = new Sandbox(timeout);
  }

  @Override
  public boolean claims(Statement query) {
    return Claims.isForCatalog(query);
  }

  @Override
  public Signature describe(Query query) {
    Result answer = answer(query, false, new Cancellation(), unread.claim());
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
      Result result = answer(query, true, cancellation, claim);
      sink.start(result.columns(), List.of());
      result.rows().forEach(sink::accept);
    }
  }

  @Override
  public void close() {
    sandbox.close();
  }

  private Result answer(
      Query query, boolean runs, Cancellation cancellation, HeapShare.Claim claim) {
    Optional<Ping> ping = Ping.of(query.statement());
    if (ping.isPresent()) {
      return new Result(
          List.of(),
          List.of(ping.get().column()),
          Collections.singletonList(new Object[] {ping.get().value()}));
    }
    Caller caller = query.caller();
    var snapshot = new LazySnapshot(contents, caller.account());
    Supplier<Names> names = () -> snapshot.get().names();
    Translation translation = Translation.of(query, names);
    Rows rows =
        translation.relations().isEmpty() ? null : new Rows(snapshot.get(), caller, contents);
    return sandbox.run(
        caller.account(),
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

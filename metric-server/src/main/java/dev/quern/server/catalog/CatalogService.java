package dev.quern.server.catalog;

import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.catalog.QueryKind;
import dev.quern.bi.catalog.SystemCatalog;
import dev.quern.bi.error.PgException;
import dev.quern.bi.type.ResultColumn;
import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.admission.Admission;
import dev.quern.server.admission.Lane;
import dev.quern.server.admission.Ticket;
import dev.quern.server.audit.AuditRecorder;
import dev.quern.server.engine.WatchedWarehouse;
import dev.quern.sql.SqlText;
import java.security.Signature;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the catalog queries of both protocols through admission and the audit trail. They stay out
 * of the query history, so the advisor never sees them. A ping reads nothing, so it neither queues
 * nor is audited.
 */
public final class CatalogService implements SystemCatalog {
  private final SystemCatalog catalog;
  private final Admission admission;
  private final AuditRecorder audit;
  private final WatchedWarehouse warehouse;
  private final Duration timeout;

  public CatalogService(
      SystemCatalog catalog,
      Admission admission,
      AuditRecorder audit,
      WatchedWarehouse warehouse,
      Duration timeout) {
    this.catalog = catalog;
    this.admission = admission;
    this.audit = audit;
    this.warehouse = warehouse;
    this.timeout = timeout;
  }

  @Override
  public QueryKind kindOf(SqlText query) {
    return catalog.kindOf(query);
  }

  /** Drivers describe most statements before they run them, so only a refusal is audited. */
  @Override
  public Signature describe(Query query) {
    try {
      return catalog.describe(query);
    } catch (RuntimeException failure) {
      if (AuditEvent.isRefusal(code(failure).name())) {
        audit.record(failed("describe", query, failure).inQuery(QueryRecord.newId()));
      }
      throw failure;
    }
  }

  @Override
  public List<ResultColumn> columns(Query query) {
    return describe(query).columns();
  }

  @Override
  public void run(Query query, ResultSink sink, Cancellation cancellation) {
    if (kindOf(query.statement()) == QueryKind.PING) {
      catalog.run(query, sink, cancellation);
    } else {
      run(query, QueryRecord.newId(), sink, cancellation);
    }
  }

  /** Runs a query under the id that the audit trail is to have for it. */
  public void run(Query query, String id, ResultSink sink, Cancellation cancellation) {
    try (Ticket ticket = admission.ticket(query.caller().account().name(), cancellation)) {
      awaitTurn(ticket, cancellation);
      catalog.run(query, releasing(ticket, sink), cancellation);
    } catch (RuntimeException failure) {
      audit.record(failed("query", query, failure).inQuery(id));
      throw failure instanceof QuernException known ? known.inQuery(id) : failure;
    }
    audit.record(event(AuditKind.QUERY, "query", query).inQuery(id));
  }

  /** A wait in the queue ends by an interrupt, which only a deadline's guard gives. */
  private void awaitTurn(Ticket ticket, Cancellation cancellation) {
    warehouse.within(
        timeout,
        cancellation,
        deadline -> {
          ticket.enter(Lane.ROLLUP);
          return ticket;
        });
  }

  /** The catalog has all its rows before it sends one, so a slow client need not hold a slot. */
  private static ResultSink releasing(Ticket ticket, ResultSink sink) {
    return new ResultSink() {
      @Override
      public void start(List<ResultColumn> columns, List<String> notices) {
        ticket.close();
        sink.start(columns, notices);
      }

      @Override
      public void accept(@Nullable Object[] row) {
        sink.accept(row);
      }
    };
  }

  private AuditEvent failed(String action, Query query, RuntimeException failure) {
    ErrorCode code = code(failure);
    return event(
            AuditEvent.isRefusal(code.name()) ? AuditKind.REFUSAL : AuditKind.QUERY, action, query)
        .failedWith(code.name(), code == ErrorCode.INTERNAL ? code.name() : failure.getMessage());
  }

  private AuditEvent event(AuditKind kind, String action, Query query) {
    return audit.event(
        kind, ServerAccount.of(query.caller().account()).actor(), action, query.sql());
  }

  private static ErrorCode code(RuntimeException failure) {
    if (failure instanceof PgException known) {
      return known.state().errorCode();
    }
    return failure instanceof QuernException known ? known.code() : ErrorCode.INTERNAL;
  }

  @Override
  public void close() {
    catalog.close();
  }
}

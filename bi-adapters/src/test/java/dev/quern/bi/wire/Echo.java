package dev.quern.bi.wire;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.backend.SignIn;
import dev.quern.bi.backend.SystemCatalog;
import dev.quern.bi.catalog.contents.ShownView;
import dev.quern.bi.catalog.tables.Snapshot;
import dev.quern.bi.catalog.translate.Claims;
import dev.quern.bi.catalog.translate.Ping;
import dev.quern.bi.catalog.translate.Translation;
import dev.quern.bi.sql.Statement;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import dev.quern.model.table.DataType;
import java.security.Signature;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Answers every query with three rows of its parameters as text. User "scram" needs a password. */
final class Echo implements Backend {
  private static final ScramVerifier VERIFIER = ScramVerifier.of("secret", 1);
  private static final ResultColumn TEXT = ResultColumn.of("text", DataType.TEXT);
  private static final Snapshot SNAPSHOT =
      new Snapshot(
          "ana",
          List.of(
              new ShownView("loans", null, List.of(new ShownView.Field(TEXT, false, null, null)))));

  private record Anyone(String name) implements Account {
    @Override
    public Account actingFor(String viewer) {
      return new Anyone(viewer);
    }
  }

  @Override
  public SignIn signIn(Applicant applicant) {
    Account account = new Anyone(applicant.user());
    return applicant.user().equals("scram")
        ? new SignIn.Scram(VERIFIER, () -> account, () -> {})
        : new SignIn.Trusted(account);
  }

  @Override
  public ZoneId defaultZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Signature describe(Query query) {
    return new Signature(
        query.parameters().stream()
            .map(parameter -> parameter.type() == PgType.UNKNOWN ? PgType.TEXT : parameter.type())
            .toList(),
        columns(query));
  }

  @Override
  public List<ResultColumn> columns(Query query) {
    return List.of(TEXT);
  }

  @Override
  public void run(Query query, ResultSink sink, Cancellation cancellation) {
    sink.start(columns(query), List.of("a notice"));
    for (int row = 0; row < 3; row++) {
      sink.accept(new Object[] {query.parameters().toString()});
    }
  }

  /** Translates what it claims, as the real catalog does, and then echoes instead of running it. */
  SystemCatalog catalog() {
    return new SystemCatalog() {
      @Override
      public boolean claims(Statement query) {
        return Claims.isForCatalog(query);
      }

      @Override
      public Signature describe(Query query) {
        return new Signature(Translation.of(query, SNAPSHOT::names).parameters(), List.of(TEXT));
      }

      @Override
      public List<ResultColumn> columns(Query query) {
        return describe(query).columns();
      }

      @Override
      public void run(Query query, ResultSink sink, Cancellation cancellation) {
        if (Ping.of(query.statement()).isEmpty()) {
          Translation.of(query, SNAPSHOT::names);
        }
        Echo.this.run(query, sink, cancellation);
      }

      @Override
      public void close() {}
    };
  }
}

package dev.quern.bi.wire;

import dev.quern.bi.auth.ScramVerifier;
import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.backend.SignIn;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.contents.CatalogRow;
import dev.quern.bi.catalog.contents.ViewInfo;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.model.error.Cancellation;
import dev.quern.model.table.DataType;
import java.security.Signature;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Answers every query with three rows of its parameters as text. User "scram" needs a password. */
final class Echo implements Backend, CatalogContents {
  private static final ScramVerifier VERIFIER = ScramVerifier.of("secret", 1);
  private static final ResultColumn TEXT = ResultColumn.of("text", DataType.TEXT);

  private record Anyone(String name) implements Account {
    @Override
    public Account actingFor(String viewer) {
      return new Anyone(viewer);
    }
  }

  @Override
  public SignIn signIn(ConnectRequest client) {
    Account account = new Anyone(client.user());
    return client.user().equals("scram")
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

  @Override
  public List<ViewInfo> views(Account account) {
    return List.of(
        new ViewInfo(
            "loans", null, List.of(new ViewInfo.Field(TEXT, false, null, null)), List.of()));
  }

  @Override
  public List<CatalogRow> materializations(Account account) {
    return List.of();
  }

  @Override
  public List<CatalogRow> refreshes(Account account) {
    return List.of();
  }

  @Override
  public List<CatalogRow> queries(Account account) {
    return List.of();
  }
}

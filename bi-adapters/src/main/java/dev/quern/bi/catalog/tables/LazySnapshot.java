package dev.quern.bi.catalog.tables;

import dev.quern.bi.backend.Account;
import dev.quern.bi.catalog.contents.CatalogContents;
import org.jspecify.annotations.Nullable;

/** Asks for the views at most once, and only if a statement needs them, since that can wait. */
public final class LazySnapshot {
  private final CatalogContents contents;
  private final Account account;
  private @Nullable CatalogSnapshot snapshot;

  public LazySnapshot(CatalogContents contents, Account account) {
    this.contents = contents;
    this.account = account;
  }

  public CatalogSnapshot get() {
    if (snapshot == null) {
      snapshot = new CatalogSnapshot(account.name(), contents.views(account));
    }
    return snapshot;
  }
}

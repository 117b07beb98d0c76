package dev.quern.bi.catalog.contents;

import dev.quern.bi.backend.Account;
import java.util.List;

/**
 * Lists what an account may see. It is asked anew for each statement, and is safe for concurrent
 * use. The rows have the columns that {@code relations.txt} gives the tables of schema {@code
 * quern}.
 */
public interface CatalogContents {
  List<ViewInfo> views(Account account);

  List<CatalogRow> materializations(Account account);

  List<CatalogRow> refreshes(Account account);

  List<CatalogRow> queries(Account account);
}

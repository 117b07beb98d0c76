package dev.quern.bi.catalog.contents;

import dev.quern.bi.backend.Account;
import java.util.List;

/**
 * Lists what an account may see. It is asked anew for each statement, and is safe for concurrent
 * use.
 */
public interface CatalogContents {
  List<ViewInfo> views(Account account);

  List<MaterializationInfo> materializations(Account account);

  List<RefreshInfo> refreshes(Account account);

  List<QueryInfo> queries(Account account);
}

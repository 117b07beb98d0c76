/** @import {Me} from "../lib/types.js" */
import { CatalogPage } from "../catalog/page.js";
import { ExplorePage } from "../explore/page.js";
import { HistoryPage } from "../history/page.js";
import { MaterializationsPage } from "../materializations/page.js";
import { OverviewPage } from "../overview/page.js";

const PAGES = [
  { name: "overview", title: "Overview", Page: OverviewPage, isForAdmins: true },
  { name: "catalog", title: "Catalog", Page: CatalogPage },
  { name: "explore", title: "Explore", Page: ExplorePage },
  {
    name: "materializations",
    title: "Materializations",
    Page: MaterializationsPage,
    isForAdmins: true,
  },
  { name: "history", title: "History", Page: HistoryPage },
];

/** @param {Me} me */
export const isAdmin = (me) => me.roles.includes("admin");

/** Lists a user's pages, home first. The server refuses the data of the rest anyway. @param {Me} me */
export const pagesOf = (me) => PAGES.filter((page) => !page.isForAdmins || isAdmin(me));

/** @import {Me} from "../lib/types.js" */
import { link, useLocation } from "../lib/location.js";
import { html, useEffect, useErrorBoundary, useRef } from "../lib/preact.js";
import { authorization, forget } from "../lib/session.js";
import { toggleTheme, useTheme } from "../lib/theme.js";
import { Icon } from "../ui/icon.js";
import { Empty, Failure } from "../ui/states.js";
import { Health } from "./health.js";
import { isAdmin, pagesOf } from "./pages.js";
import { useShortcuts } from "./shortcuts.js";

function signOut() {
  forget();
  // Reloading also drops the page's state, which the next user should not see.
  location.replace(location.pathname);
}

/** Keeps an error in one page from breaking the navigation. @param {{children?: unknown}} props */
function Contained({ children }) {
  const [error, retry] = useErrorBoundary(reportError);
  return error ? html`<${Failure} error=${error} retry=${retry} />` : children;
}

/** @param {{me: Me}} props */
function Account({ me }) {
  const otherTheme = useTheme() === "dark" ? "Light theme" : "Dark theme";
  return html` <footer>
    <div class="who"><b>${me.name}</b><small>${me.roles.join(", ")}</small></div>
    <button class="quiet" aria-label=${otherTheme} title=${otherTheme} onClick=${toggleTheme}>
      <${Icon} name="theme" />
    </button>
    ${
      authorization() &&
      html` <button class="quiet" aria-label="Sign out" title="Sign out" onClick=${signOut}>
        <${Icon} name="leave" />
      </button>`
    }
  </footer>`;
}

/** The navigation, around the page that the URL names. @param {{me: Me}} props */
export function Frame({ me }) {
  const { page, params } = useLocation();
  const pages = pagesOf(me);
  const current = page ? pages.find(({ name }) => name === page) : pages[0];
  const main = useRef(/** @type {HTMLElement?} */ (null));
  useShortcuts(pages.map(({ name }) => name));
  useEffect(() => {
    document.title = `${current?.title ?? "Not found"} · Quern`;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [current]);

  return html` <div class="frame">
    <aside class="sidebar">
      <a class="brand" href="#/"
        ><img src="console/icon.svg" alt="" width="26" height="26" />Quern</a
      >
      <nav aria-label="Pages">
        ${pages.map(
          ({ name, title }) =>
            html` <a href=${link(name)} aria-current=${name === current?.name ? "page" : null}>
              <${Icon} name=${name} />${title}<kbd aria-hidden="true">g ${name[0]}</kbd>
            </a>`,
        )}
      </nav>
      <${Account} me=${me} />
    </aside>
    <main ref=${main} tabindex="-1">
      ${isAdmin(me) && html`<${Health} />`}
      <${Contained} key=${current?.name}>
        ${
          current
            ? html`<${current.Page} params=${params} me=${me} />`
            : html`<${Empty} title="There is no such page for you">
                The link may be mistyped, or lead to a page for admins.
              <//>`
        }
      <//>
    </main>
  </div>`;
}

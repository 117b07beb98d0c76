/** @import {Field, PageProps, View} from "../lib/types.js" */
import { listViews } from "../lib/api.js";
import { linkHere } from "../lib/location.js";
import { html } from "../lib/preact.js";
import { countOf } from "../lib/quantities.js";
import { useLoad } from "../lib/use-load.js";
import { isFound, PageHead, Search } from "../ui/parts.js";
import { Empty, loaded } from "../ui/states.js";
import { NoViews } from "./no-views.js";
import { ViewDetail } from "./view-detail.js";

/** Returns the view with just the fields that the search finds. @param {View} view @param {URLSearchParams} params */
function narrowed(view, params) {
  if (isFound(params, [view.name, view.owner, ...view.tags])) return [view];
  /** @param {Field} field */
  const fits = ({ name, display_name, comment, synonyms }) =>
    isFound(params, [view.name, name, display_name, comment, ...synonyms]);
  const [dimensions, measures] = [view.dimensions.filter(fits), view.measures.filter(fits)];
  if (dimensions.length + measures.length > 0) return [{ ...view, dimensions, measures }];
  return isFound(params, [view.comment]) ? [view] : [];
}

/** @param {{views: View[], params: URLSearchParams}} props */
function Views({ views, params }) {
  if (views.length === 0) return html`<${NoViews} />`;
  const found = views.flatMap((view) => narrowed(view, params));
  if (found.length === 0) {
    return html`<${Empty} title="Nothing matches “${params.get("q")}”">
      The search reads names, descriptions, synonyms, owners and tags.
    <//>`;
  }
  // A model's datasets have no page of their own.
  const wanted = params.get("view") ?? "";
  const shown =
    found.find(({ name }) => name === wanted) ??
    found.find(({ parts }) => parts.includes(wanted)) ??
    found[0];
  return html` <div class="split">
    <nav class="view-list" aria-label="Views">
      ${found.map(
        (view) =>
          html` <a
            href=${linkHere({ view: view.name, field: null })}
            aria-current=${String(view === shown)}
          >
            <b>${view.name}</b>
            <small
              >${countOf(view.measures.length, "measure")} ·
              ${countOf(view.dimensions.length, "dimension")}</small
            >
          </a>`,
      )}
    </nav>
    <${ViewDetail} key=${shown.name} view=${shown} traced=${params.get("field")} />
  </div>`;
}

/** @param {PageProps} props */
export function CatalogPage({ params }) {
  return html` <${PageHead} title="Catalog" lead="What you can ask for, and where it comes from.">
      <${Search} label="Search views and fields" params=${params} />
    <//>
    ${loaded(useLoad(listViews), (views) => html`<${Views} views=${views} params=${params} />`)}`;
}

/** @import {Answer, PageProps, View} from "../lib/types.js" */
/** @import {Load} from "../lib/use-load.js" */
/** @import {Picks} from "./picks.js" */
import { NoViews } from "../catalog/no-views.js";
import { ask, listViews } from "../lib/api.js";
import { go, linkHere } from "../lib/location.js";
import { html } from "../lib/preact.js";
import { countOf } from "../lib/quantities.js";
import { useLoad } from "../lib/use-load.js";
import { PageHead, Tabs } from "../ui/parts.js";
import { Sql } from "../ui/sql.js";
import { Empty, loaded, Notice } from "../ui/states.js";
import { describe } from "./columns.js";
import { Editor } from "./editor.js";
import { Filters } from "./filters.js";
import { Parameters } from "./parameters.js";
import { Picker } from "./picker.js";
import { readPicks, toSql } from "./picks.js";
import { Figure, Rows } from "./result.js";
import { Routing } from "./routing.js";

/** @typedef {{views: View[], picks: Picks, params: URLSearchParams}} Props */
/** @typedef {Load<{answer: Answer, ms: number, request: object}?>} Run */

/** @param {string} sql @param {URLSearchParams} params @returns {Run} */
function useRun(sql, params) {
  const isDirect = params.has("direct");
  const request = { sql, cache: !isDirect, materializations: !isDirect };
  return useLoad(
    async (signal) => {
      const start = performance.now();
      return sql
        ? { answer: await ask(request, signal), ms: performance.now() - start, request }
        : null;
    },
    { key: JSON.stringify(request) },
  );
}

/** @param {Props & {run: Run, ownSql?: string, limit?: number, children?: unknown}} props */
function Outcome({ run, views, params, ownSql = "", limit, children }) {
  return loaded(run.isLoading ? { ...run, data: undefined, error: undefined } : run, (data) => {
    if (!data) return children;
    const { answer, ms, request } = data;
    const shown = { answer, params, columns: describe(answer, views, ownSql) };
    return html` ${answer.notices.map((text) => html`<${Notice}>${text}<//>`)}
      ${
        answer.rows.length === limit &&
        html`<${Notice}
          >The answer stops at the limit of ${countOf(limit, "row")}; there may be more.<//
        >`
      }
      <${Routing} answer=${answer} ms=${ms} />
      <${Figure} ...${shown} />
      <${Rows} ...${shown} request=${request} />`;
  });
}

/** @param {Props} props */
function Picking(props) {
  const { picks, params } = props;
  // Without a filter that the link asks for, the numbers would not be those that it stands for.
  const sql = picks.unknown.length > 0 ? "" : toSql(picks);
  const run = useRun(sql, params);
  const afresh = linkHere({ view: null, m: null, d: null, f: null, p: null });
  return html` <div class="split">
    <${Picker} ...${props} />
    <div class="stack">
      <${Parameters} picks=${picks} />
      <${Filters} picks=${picks} />
      <${Outcome} ...${props} run=${run} limit=${picks.limit}>
        ${
          picks.unknown.length > 0
            ? html`<${Empty} title="This link asks for something that is not here">
                Not found: ${picks.unknown.join(", ")}. <a href=${afresh}>Start afresh</a>
              <//>`
            : html`<${Empty} title="Pick a measure">
                Then add dimensions to break it down. The answer follows as you pick.
              <//>`
        }
      <//>
      ${
        sql &&
        html` <div class="card written">
          <${Sql} text=${sql} />
          <a class="button" href=${linkHere({ mode: "sql", sql })}>Edit as SQL</a>
        </div>`
      }
    </div>
  </div>`;
}

/** @param {Props} props */
function Writing(props) {
  const { picks, params } = props;
  const sql = params.get("sql") ?? "";
  const run = useRun(sql, params);
  const example = toSql(picks) || toSql({ ...picks, measures: picks.view.measures.slice(0, 1) });
  /** @param {string} text */
  const onRun = (text) => (text === sql ? run.reload() : go({ sql: text }));
  return html` <div class="stack">
    <${Editor} sql=${sql} example=${example} error=${run.error} onRun=${onRun} />
    <${Outcome} ...${props} run=${run} ownSql=${sql}>
      <${Empty} title="Run a query"
        >Its rows appear here, with a chart and the route that it took.<//
      >
    <//>
  </div>`;
}

/** @param {PageProps} props */
export function ExplorePage({ params }) {
  const mode = params.get("mode") === "sql" ? "sql" : "";
  const isDirect = params.has("direct");
  /** @param {View[]} views */
  function body(views) {
    if (views.length === 0) return html`<${NoViews} />`;
    const wanted = params.get("view") ?? views[0].name;
    const view = views.find(({ name }) => name === wanted);
    const picks = view
      ? readPicks(params, view)
      : { ...readPicks(new URLSearchParams(), views[0]), unknown: [wanted] };
    return html`<${mode ? Writing : Picking} views=${views} picks=${picks} params=${params} />`;
  }
  return html` <${PageHead} title="Explore" lead="Ask a question, and see how it was answered.">
      <label class="row muted" title="Skips the cache and all materializations, for comparison">
        <input
          type="checkbox"
          checked=${isDirect}
          onChange=${() => go({ direct: isDirect ? null : "1" })}
        />
        Source tables only
      </label>
      <${Tabs} label="Way to ask" param="mode" current=${mode} tabs=${{ "": "Pick", sql: "SQL" }} />
    <//>
    ${loaded(useLoad(listViews), body)}`;
}

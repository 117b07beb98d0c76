/** @import {Decision, Refresh} from "../lib/types.js" */
import { html } from "../lib/preact.js";
import { count, countOf, duration } from "../lib/quantities.js";
import { Ago, Badge } from "../ui/parts.js";
import { Empty } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @type {Record<string, string>} */
const TONES = {
  delta: "good",
  partition: "good",
  full: "info",
  created: "good",
  recommended: "info",
  pinned: "info",
  flagged: "warn",
  dropped: "warn",
  vetoed: "warn",
};

/** @param {string} name */
const badge = (name) => html`<${Badge} tone=${TONES[name]}>${name}<//>`;

/** @param {string} name @param {string} view */
const named = (name, view) => html`<b>${name}</b> <span class="muted">${view}</span>`;

/** Shows the chosen strategy's estimate above those of the others. @param {Refresh} run */
function estimate({ strategy, estimates }) {
  const chosen = estimates.find((each) => each.strategy === strategy);
  return html` ${chosen ? duration(chosen.duration_ms) : "–"}
  ${estimates.filter((each) => each !== chosen).map((each) => html`<small>${each.strategy} ${duration(each.duration_ms)}</small>`)}`;
}

/** @param {{rows: Refresh[]}} props */
export function Refreshes({ rows }) {
  if (rows.length === 0) {
    return html`<${Empty} title="No refreshes"
      >Each build and refresh appears here, with the strategy that it chose.<//
    >`;
  }
  return html`<div class="card">
    ${table({
      label: "Refreshes",
      rows,
      columns: [
        { title: "When", cell: (run) => html`<${Ago} at=${run.started_at} />` },
        {
          title: "Materialization",
          kind: "wide",
          cell: ({ materialization, view, reason, failure }) =>
            html`${named(materialization, view)}<small class=${failure ? "bad" : ""}
                >${failure ? `Failed: ${failure}` : reason}</small
              >`,
        },
        { title: "Strategy", cell: ({ strategy }) => badge(strategy) },
        {
          title: "Rows read",
          kind: "number",
          cell: (run) => count(run.source_rows_read),
          rank: (run) => run.source_rows_read,
        },
        { title: "Estimate", kind: "number", cell: estimate },
        {
          title: "Actual",
          kind: "number",
          cell: (run) => duration(run.duration_ms),
          rank: (run) => run.duration_ms,
        },
      ],
    })}
  </div>`;
}

/** @param {Decision} decision */
const subject = ({ name, view, dimensions, reason, yaml }) =>
  html` ${named(name, dimensions.length > 0 ? `${view} by ${dimensions.join(", ")}` : view)}<small
      >${reason}</small
    >
    ${
      yaml &&
      html`<details>
        <summary>YAML that declares it</summary>
        <pre>${yaml}</pre>
      </details>`
    }`;

/** @param {{rows: Decision[]}} props */
export function Decisions({ rows }) {
  if (rows.length === 0) {
    return html`<${Empty} title="No decisions"
      >What the advisor builds and retires appears here, with its reasons.<//
    >`;
  }
  return html`<div class="card">
    ${table({
      label: "Decisions",
      rows,
      columns: [
        { title: "When", cell: ({ at }) => html`<${Ago} at=${at} />` },
        { title: "Action", cell: ({ action }) => badge(action) },
        { title: "Rollup", kind: "wide", cell: subject },
        {
          title: "Forecast saving",
          kind: "number",
          cell: ({ forecast }) =>
            forecast && html`${duration(forecast.saving_ms_per_day)}<small>a day</small>`,
        },
        {
          title: "Net saving",
          kind: "number",
          cell: ({ actual }) =>
            actual &&
            html`${duration(actual.net_saving_ms)}<small
                >${countOf(actual.queries, "query", "queries")}</small
              >`,
        },
      ],
    })}
  </div>`;
}

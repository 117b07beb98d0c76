// An operator's actions. Each resolves to a sentence that says what happened.
/** @import {Materialization, Refresh} from "../lib/types.js" */
import { call } from "../lib/api.js";
import { countOf } from "../lib/quantities.js";

const DONE = { pin: "Pinned", unpin: "Unpinned", drop: "Dropped" };

/** @param {keyof typeof DONE} verb @param {Materialization} rollup */
export async function apply(verb, { name, view }) {
  await call(`/materializations/${encodeURIComponent(name)}/${verb}`, { body: { view } });
  return `${DONE[verb]} ${name}.`;
}

/** @param {string} view */
export async function refresh(view) {
  /** @type {{runs: Refresh[]}} */
  const { runs } = await call(`/views/${encodeURIComponent(view)}/refresh`, { body: {} });
  const changed = runs.filter(({ strategy }) => strategy !== "none").length;
  return changed > 0
    ? `Refreshed ${countOf(changed, "materialization")} of ${view}.`
    : `The materializations of ${view} are up to date.`;
}

export async function advise() {
  /** @type {Record<string, unknown[]>} */
  const { created, retired, recommended } = await call("/advisor/run", { body: {} });
  return `The advisor created ${created.length}, retired ${retired.length} and recommends ${recommended.length}.`;
}

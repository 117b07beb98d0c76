/** @import {Load} from "../lib/use-load.js" */
import { ApiError } from "../lib/api.js";
import { html } from "../lib/preact.js";
import { Icon } from "./icon.js";

/** @param {{title: string, children?: unknown}} props */
export const Empty = ({ title, children }) =>
  html`<div class="empty">
    <h3>${title}</h3>
    <p>${children}</p>
  </div>`;

/** @param {{tone?: "warn" | "bad", children?: unknown}} props */
export const Notice = ({ tone = "warn", children }) =>
  html` <div class="notice ${tone}" role=${tone === "bad" ? "alert" : "status"}>
    <${Icon} name="warning" />
    <div>${children}</div>
  </div>`;

/** @param {{error: Error, retry?: () => void}} props */
export const Failure = ({ error, retry }) =>
  html` <${Notice} tone="bad">
    <p>${error.message}</p>
    ${retry && html`<button onClick=${retry}>Try again</button>`}
  <//>`;

const Loading = () =>
  html`<div class="loading" role="progressbar" aria-label="Loading"><i></i><i></i><i></i></div>`;

/**
 * Renders the data with `show`, once it has loaded.
 * @template T @param {Load<T>} load @param {(data: T) => unknown} show
 */
export function loaded({ data, error, reload }, show) {
  const isMistake = error instanceof ApiError && error.status === 400;
  if (error) return html`<${Failure} error=${error} retry=${isMistake ? undefined : reload} />`;
  return data === undefined ? html`<${Loading} />` : show(data);
}

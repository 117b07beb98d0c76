/** @typedef {{children?: unknown}} Parent */
import { amend, linkHere } from "../lib/location.js";
import { html } from "../lib/preact.js";
import { ago } from "../lib/quantities.js";
import { Icon } from "./icon.js";

/** @param {Parent & {title: string, lead: string}} props */
export const PageHead = ({ title, lead, children }) =>
  html` <header class="page-head">
    <div>
      <h1>${title}</h1>
      <p class="muted">${lead}</p>
    </div>
    <div class="row">${children}</div>
  </header>`;

/** @param {Parent & {title: string, aside?: unknown}} props */
export const Card = ({ title, aside, children }) =>
  html` <section class="card" aria-label=${title}>
    <header>
      <h2>${title}</h2>
      <div class="row muted">${aside}</div>
    </header>
    ${children}
  </section>`;

/** @param {Parent & {label: string, value: string}} props */
export const Stat = ({ label, value, children }) =>
  html` <div class="card stat" role="group" aria-label=${label}>
    <span class="muted">${label}</span><strong>${value}</strong><small>${children}</small>
  </div>`;

/** @param {Parent & {tone?: string, title?: string}} props */
export const Badge = ({ tone = "", title, children }) =>
  html`<span class="badge ${tone}" title=${title}>${children}</span>`;

/** @param {{at: string}} props */
export const Ago = ({ at }) =>
  html`<time datetime=${at} title=${new Date(at).toLocaleString()}>${ago(at)}</time>`;

/** A figure with its share of the largest beside it. @param {Parent & {share: number}} props */
export const Meter = ({ share, children }) =>
  html` <span class="meter">
    ${children}<span class="track"><i style=${{ width: `${100 * (share || 0)}%` }}></i></span>
  </span>`;

/**
 * Links that set one parameter of the page.
 * @param {{label: string, param: string, tabs: Record<string, string>, current: string}} props
 */
export const Tabs = ({ label, param, tabs, current }) =>
  html` <nav class="segments" aria-label=${label}>
    ${Object.entries(tabs).map(
      ([value, title]) =>
        html`<a href=${linkHere({ [param]: value })} aria-current=${String(value === current)}
          >${title}</a
        >`,
    )}
  </nav>`;

/** Keeps its text in the parameter `q`. @param {{label: string, params: URLSearchParams}} props */
export const Search = ({ label, params }) =>
  html` <label class="search">
    <${Icon} name="search" />
    <input
      type="search"
      aria-label=${label}
      placeholder=${label}
      aria-keyshortcuts="/"
      value=${params.get("q") ?? ""}
      onInput=${onValue((q) => amend({ q }))}
    />
    <kbd>/</kbd>
  </label>`;

/** @param {{label: string, value: string, options: string[][], onPick: (value: string) => void}} props */
export const Select = ({ label, value, options, onPick }) =>
  html` <select aria-label=${label} value=${value} onChange=${onValue(onPick)}>
    ${options.map(([each, title]) => html`<option value=${each}>${title}</option>`)}
  </select>`;

/** Returns a listener that passes on the value of its input. @param {(value: string) => void} take */
export const onValue = (take) => (/** @type {{currentTarget: HTMLInputElement}} */ event) =>
  take(event.currentTarget.value);

/** Returns whether each search word is in one of the texts. @param {URLSearchParams} params @param {(string | null)[]} texts */
export function isFound(params, texts) {
  const all = texts.join(" ").toLowerCase();
  return (params.get("q") ?? "")
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

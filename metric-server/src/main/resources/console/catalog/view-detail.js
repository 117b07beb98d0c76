/** @import {Field, Lineage, Parameter, View} from "../lib/types.js" */
import { call } from "../lib/api.js";
import { link, linkHere } from "../lib/location.js";
import { html } from "../lib/preact.js";
import { words } from "../lib/quantities.js";
import { useLoad } from "../lib/use-load.js";
import { formatted, isTime } from "../lib/values.js";
import { Badge, Card } from "../ui/parts.js";
import { Sql } from "../ui/sql.js";
import { loaded } from "../ui/states.js";
import { table } from "../ui/table.js";
import { LineageTree } from "./lineage.js";

/** @param {Field} field */
function formatOf({ type, format }) {
  if (!format.type) return null;
  const number = format.type === "percentage" ? "0.12345" : "12345.678";
  const sample = isTime(type) ? "2025-03-09T14:30:00" : number;
  return html`${words(format.type)}<small
      >${formatted(sample, { type, format, isMeasure: true })}</small
    >`;
}

/** @param {Field} field */
const nameOf = ({ name, display_name, comment, synonyms }) =>
  html` <b>${display_name ?? name}</b>${display_name && html` <code class="muted">${name}</code>`}
    ${comment && html`<small>${comment}</small>`}
    ${synonyms.length > 0 && html`<small>Also called ${synonyms.join(", ")}</small>`}`;

/** @param {{title: string, fields: Field[], lineage?: Lineage, explore: (name: string) => string}} props */
function Fields({ title, fields, lineage, explore }) {
  /** @param {Field} field */
  function definition({ name }) {
    const found = lineage?.fields.find((each) => each.name === name);
    return (
      found &&
      html`<${Sql} text=${found.expr ?? found.columns.join(", ")} />
        ${Object.entries(found.modifiers).map(([key, text]) => html`<small>${key}: ${text}</small>`)}`
    );
  }
  /** @param {Field} field */
  const actions = ({ name }) =>
    html` <span class="row">
      ${
        lineage?.withheld === false &&
        html`<a href=${linkHere({ field: name })} aria-label="Trace ${name}">Trace</a>`
      }
      <a href=${explore(name)} aria-label="Explore ${name}">Explore</a>
    </span>`;
  return (
    fields.length > 0 &&
    html` <${Card} title=${title}>
      ${table({
        label: title,
        rows: fields,
        pageSize: 50,
        columns: [
          { title: "Name", kind: "name", cell: nameOf },
          { title: lineage?.withheld ? "" : "Definition", kind: "wide", cell: definition },
          { title: "Type", cell: ({ type }) => html`<code class="muted">${type}</code>` },
          { title: "Format", cell: formatOf },
          { title: "", kind: "actions", cell: actions },
        ],
      })}
    <//>`
  );
}

/** @param {{parameters: Parameter[]}} props */
const Parameters = ({ parameters }) =>
  parameters.length > 0 &&
  html` <${Card} title="Parameters">
    ${table({
      label: "Parameters",
      rows: parameters,
      columns: [
        { title: "Name", kind: "name", cell: ({ name }) => html`<b>${name}</b>` },
        { title: "Default", kind: "wide", cell: (each) => each.default ?? "None: give a value" },
        { title: "Type", cell: ({ type }) => html`<code class="muted">${type}</code>` },
      ],
    })}
  <//>`;

/** @param {{view: View, traced: string?}} props */
export function ViewDetail({ view, traced }) {
  const path = `/views/${encodeURIComponent(view.name)}/lineage`;
  const lineage = useLoad(/** @returns {Promise<Lineage>} */ (signal) => call(path, { signal }));
  /** @param {string?} [m] @param {string} [d] */
  const explore = (m = view.measures[0]?.name, d = undefined) =>
    link("explore", { view: view.name, m, d });
  // The first measure may belong to a part that lacks the dimension.
  const companion = view.parts.length > 0 ? null : undefined;
  return html` <article class="stack">
    <header class="view-head">
      <div>
        <h2>${view.name}</h2>
        <p class="muted">${view.comment}</p>
        <div class="row">
          ${view.owner && html`<${Badge} tone="info">owner: ${view.owner}<//>`}
          ${view.tags.map((tag) => html`<${Badge}>${tag}<//>`)}
        </div>
      </div>
      <a class="button primary" href=${explore()}>Explore this view</a>
    </header>
    ${loaded(lineage, (data) => html`<${LineageTree} lineage=${data} traced=${traced} />`)}
    <${Parameters} parameters=${view.parameters} />
    <${Fields}
      title="Measures"
      fields=${view.measures}
      lineage=${lineage.data}
      explore=${explore}
    />
    <${Fields}
      title="Dimensions"
      fields=${view.dimensions}
      lineage=${lineage.data}
      explore=${(/** @type {string} */ name) => explore(companion, name)}
    />
  </article>`;
}

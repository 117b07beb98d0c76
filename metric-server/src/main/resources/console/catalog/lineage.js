/** @import {Input, Lineage} from "../lib/types.js" */
import { link, linkHere } from "../lib/location.js";
import { html, useEffect, useRef } from "../lib/preact.js";
import { Card } from "../ui/parts.js";
import { Notice } from "../ui/states.js";

/**
 * The source, or that of each part, and its joins. Those that a traced field reads stand out.
 * @param {{lineage: Lineage, traced: string?}} props
 */
export function LineageTree({ lineage, traced }) {
  const field = lineage.fields.find(({ name }) => name === traced);
  const caption = useRef(/** @type {HTMLElement?} */ (null));
  useEffect(() => caption.current?.focus(), [field]);
  if (lineage.withheld) {
    return html`<${Notice}>A policy keeps this view's lineage from you.<//>`;
  }

  /** @param {Input} input @returns {unknown} */
  function branch({ name, tables, one_to_many }) {
    const joins = lineage.sources.filter((each) => each.parent === name);
    const emphasis = field ? (field.sources.includes(name) ? "read" : "unread") : "";
    return html` <li>
      <div class="node ${emphasis}">
        <small>${name.split(".").at(-1)}${one_to_many && " · one to many"}</small>
        <code>${tables.join(", ")}</code>
      </div>
      ${
        joins.length > 0 &&
        html`<ul>
          ${joins.map(branch)}
        </ul>`
      }
    </li>`;
  }

  const bases = lineage.built_on.map(
    (view, index) => html`${index > 0 && ", "}<a href=${link("catalog", { view })}>${view}</a>`,
  );
  return html` <${Card}
    title="Lineage"
    aside=${bases.length > 0 && html`<span>Built on ${bases}</span>`}
  >
    <div class="scroller">
      <ul class="tree">
        ${lineage.sources.filter(({ parent }) => !parent).map(branch)}
      </ul>
    </div>
    ${
      field &&
      html` <p class="trace row" tabindex="-1" ref=${caption}>
        <span><b>${field.name}</b> reads</span>
        ${field.columns.map((column) => html`<code class="badge good">${column}</code>`)}
        ${field.columns.length === 0 && "no column"}
        <a href=${linkHere({ field: null })}>Show all</a>
      </p>`
    }
  <//>`;
}

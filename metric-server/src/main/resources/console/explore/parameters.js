/** @import {Parameter} from "../lib/types.js" */
/** @import {Picks} from "./picks.js" */
import { go } from "../lib/location.js";
import { html, useEffect, useState } from "../lib/preact.js";
import { onValue } from "../ui/parts.js";

/** @param {{parameter: Parameter, value: string, onChange: (value: string) => void}} props */
function Value({ parameter, value, onChange }) {
  const [draft, setDraft] = useState(value);
  useEffect(() => setDraft(value), [parameter.name, value]);
  return html` <label class="condition">
    <b>${parameter.name}</b>
    <input
      value=${draft}
      placeholder=${parameter.default ?? `${parameter.type}, required`}
      onInput=${onValue(setDraft)}
      onChange=${onValue(onChange)}
    />
  </label>`;
}

/** An empty field leaves a parameter at its default. @param {{picks: Picks}} props */
export function Parameters({ picks: { view, values } }) {
  /** @param {string} name @param {string} value */
  function put(name, value) {
    const next = [...new Map(values).set(name, value)].filter(([, text]) => text !== "");
    go({ p: next.map((entry) => entry.join("=")) });
  }
  const fields = view.parameters.map(
    (parameter) =>
      html`<${Value}
        parameter=${parameter}
        value=${new Map(values).get(parameter.name) ?? ""}
        onChange=${(/** @type {string} */ value) => put(parameter.name, value)}
      />`,
  );
  return (
    fields.length > 0 &&
    html`<div class="row filters" role="group" aria-label="Parameters">${fields}</div>`
  );
}

/** @import {Field, View} from "../lib/types.js" */
/** @import {Group, Picks} from "./picks.js" */
import { go } from "../lib/location.js";
import { html } from "../lib/preact.js";
import { isTime } from "../lib/values.js";
import { isFound, Search, Select } from "../ui/parts.js";
import { encodeGroup, GRAINS } from "./picks.js";

/** @param {{field: Field, isOn: boolean, onToggle: () => void, children?: unknown}} props */
const Choice = ({ field, isOn, onToggle, children }) =>
  html` <div class="choice">
    <label title=${field.comment}>
      <input type="checkbox" checked=${isOn} onChange=${onToggle} />
      <span>${field.display_name ?? field.name}</span>
    </label>
    ${children}
  </div>`;

/** @param {Field} field @param {Field[]} picked */
function measureChoice(field, picked) {
  const isOn = picked.includes(field);
  const next = isOn ? picked.filter((each) => each !== field) : [...picked, field];
  return html`<${Choice}
    key=${field.name}
    field=${field}
    isOn=${isOn}
    onToggle=${() => go({ m: next.map(({ name }) => name) })}
  />`;
}

/** @param {Field} field @param {Group[]} groups */
function dimensionChoice(field, groups) {
  const own = groups.find((group) => group.field === field);
  /** @param {Group[]} next */
  const set = (next) => go({ d: next.map(encodeGroup) });
  const toggle = () =>
    set(own ? groups.filter((each) => each !== own) : [...groups, { field, grain: "" }]);
  /** @param {string} grain */
  const regrain = (grain) => set(groups.map((each) => (each === own ? { field, grain } : each)));
  const grains = GRAINS.filter((grain) => grain !== "hour" || field.type !== "date");
  return html` <${Choice} key=${field.name} field=${field} isOn=${Boolean(own)} onToggle=${toggle}>
    ${
      own &&
      isTime(field.type) &&
      html` <${Select}
        label="Grain of ${field.name}"
        value=${own.grain}
        onPick=${regrain}
        options=${[["", "as is"], ...grains.map((grain) => [grain, grain])]}
      />`
    }
  <//>`;
}

/** @param {{views: View[], picks: Picks, params: URLSearchParams}} props */
export function Picker({ views, picks: { view, measures, groups }, params }) {
  /** @param {Field} field */
  const fits = ({ name, display_name, synonyms }) =>
    isFound(params, [name, display_name, ...synonyms]);
  /** @param {string} name */
  const switchTo = (name) =>
    go({ view: name, m: null, d: null, f: null, p: null, q: null, plot: null });
  return html` <aside class="card picker" aria-label="Fields">
    <${Select}
      label="View"
      value=${view.name}
      options=${views.map(({ name }) => [name, name])}
      onPick=${switchTo}
    />
    <${Search} label="Find a field" params=${params} />
    <fieldset>
      <legend>Measures</legend>
      ${view.measures.filter(fits).map((field) => measureChoice(field, measures))}
    </fieldset>
    <fieldset>
      <legend>Dimensions</legend>
      ${view.dimensions.filter(fits).map((field) => dimensionChoice(field, groups))}
    </fieldset>
  </aside>`;
}

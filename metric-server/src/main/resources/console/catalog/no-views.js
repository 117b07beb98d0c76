import { html } from "../lib/preact.js";
import { Empty } from "../ui/states.js";

export const NoViews = () =>
  html` <${Empty} title="No metric views yet">
    A view is a YAML file in the project's <code>views/</code> or <code>models/</code> folder, and
    <code>quern init</code> drafts one from a table. If there are some, your roles do not open them.
  <//>`;

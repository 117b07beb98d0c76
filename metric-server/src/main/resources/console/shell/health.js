/** @import {Status} from "../lib/types.js" */
import { call } from "../lib/api.js";
import { html } from "../lib/preact.js";
import { useLoad } from "../lib/use-load.js";
import { Notice } from "../ui/states.js";

const FAULTS_SHOWN = 5;

/** Shows the server's problems to an operator on every page, or nothing while all is well. */
export function Health() {
  const { data: status } = useLoad(
    /** @returns {Promise<Status>} */ (signal) => call("/status", { signal }),
    { everyMs: 10_000 },
  );
  if (!status) return null;
  const { warehouse, faults } = status;
  const warnings = [
    warehouse.state !== "up" && `The warehouse is ${warehouse.state}. ${warehouse.message ?? ""}`,
    status.replica === "cut_off" && "This replica cannot reach the state database. Queries go on.",
    status.paused && "Background work is paused. Run quern resume to restart it.",
    status.restart_needed && "quern.yaml has changed, and applies after a restart.",
    ...faults
      .slice(0, FAULTS_SHOWN)
      .map(({ file, line, message }) => `${file}:${line}: ${message}`),
    faults.length > FAULTS_SHOWN && "quern status lists more faults.",
  ].filter(Boolean);
  return (
    warnings.length > 0 && html`<${Notice}>${warnings.map((text) => html`<p>${text}</p>`)}<//>`
  );
}

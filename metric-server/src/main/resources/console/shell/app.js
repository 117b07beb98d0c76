/** @import {Me} from "../lib/types.js" */
import { ApiError, whoAmI } from "../lib/api.js";
import { html, useEffect } from "../lib/preact.js";
import { authorization, forget, LAPSED } from "../lib/session.js";
import { useLoad } from "../lib/use-load.js";
import { loaded } from "../ui/states.js";
import { Frame } from "./frame.js";
import { SignIn } from "./sign-in.js";

/** @param {AbortSignal} signal @returns {Promise<{me?: Me, hasLapsed?: boolean}>} */
async function identify(signal) {
  try {
    return { me: await whoAmI({ signal }) };
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    return { hasLapsed: authorization() !== null };
  }
}

/** Shows the console to a user whom the server knows, and otherwise the sign-in form. */
export function App() {
  const visitor = useLoad(identify);
  const { me, hasLapsed } = visitor.data ?? {};
  useEffect(() => {
    addEventListener(LAPSED, visitor.reload);
    return () => removeEventListener(LAPSED, visitor.reload);
  }, []);
  useEffect(() => {
    if (hasLapsed) forget();
  }, [visitor.data]);

  if (me) return html`<${Frame} me=${me} />`;
  if (visitor.data) return html`<${SignIn} hasLapsed=${hasLapsed} onSignedIn=${visitor.reload} />`;
  return html`<main class="alone">${loaded(visitor, () => null)}</main>`;
}

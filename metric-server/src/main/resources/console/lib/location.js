// A page's state is in the URL's fragment, so links keep it and no proxy logs it.
/** @typedef {Record<string, string | string[] | null | undefined>} Changes */
import { useEffect, useState } from "./preact.js";

function read() {
  const [, page = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page, params: new URLSearchParams(query) };
}

export function useLocation() {
  const [, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return read();
}

/** @param {string} page @param {Changes} changes An empty value removes its parameter. */
export function link(page, changes = {}, params = new URLSearchParams()) {
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values ?? []].flat().filter(Boolean)) params.append(name, value);
  }
  return `#/${page}${params.size ? `?${params}` : ""}`;
}

/** A link to this page with some of its state changed. @param {Changes} changes */
export function linkHere(changes) {
  const { page, params } = read();
  return link(page, changes, params);
}

/** Changes the page's state, as a step that Back undoes. @param {Changes} changes */
export function go(changes) {
  history.pushState(null, "", linkHere(changes));
  dispatchEvent(new Event("hashchange"));
}

/** Changes the page's state without a step in the history, for typing. @param {Changes} changes */
export function amend(changes) {
  history.replaceState(null, "", linkHere(changes));
  dispatchEvent(new Event("hashchange"));
}

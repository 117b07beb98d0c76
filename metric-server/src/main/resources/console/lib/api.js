/** @import {Answer, Me, View} from "./types.js" */
/** @typedef {{body?: object, signal?: AbortSignal, accept?: string, as?: string}} Options */
import { authorization, LAPSED } from "./session.js";

const ME = "/me";
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server did not answer
   * @param {{message: string, line?: number, column?: number, position?: number}} detail
   */
  constructor(status, detail) {
    super(detail.message);
    this.status = status;
    this.detail = detail;
  }
}

/** @param {string} path @param {Options} options */
async function send(path, { body, signal, accept = "application/json", as }) {
  const headers = new Headers({ Accept: accept, "X-Requested-With": "fetch" });
  const credential = as ?? authorization();
  if (credential) headers.set("Authorization", credential);
  if (body) headers.set("Content-Type", "application/json");
  const request = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers, signal };
  const response = await fetch(`api/v1${path}`, { ...request, cache: "no-store" }).catch(() => {
    throw new ApiError(0, { message: "The server does not answer. Is Quern still running?" });
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== ME) dispatchEvent(new Event(LAPSED));
  const refusal = await response.json().catch(() => null);
  const fallback = { message: `The server answered with status ${response.status}.` };
  throw new ApiError(response.status, refusal?.error ?? fallback);
}

/**
 * Calls the API, with POST if there is a body.
 * @template T @param {string} path @param {Options} [options] @returns {Promise<T>}
 */
export const call = async (path, options = {}) => (await send(path, options)).json();

/** @param {Options} options @returns {Promise<Me>} */
export const whoAmI = (options) => call(ME, options);

/** @param {AbortSignal} signal @returns {Promise<View[]>} */
export const listViews = async (signal) => (await call("/views", { signal })).views;

/**
 * Numbers arrive as text, since a JavaScript number would keep only 16 of their digits.
 * @param {object} body @param {AbortSignal} signal @returns {Promise<Answer>}
 */
export async function ask(body, signal) {
  const json = await (await send("/sql", { body, signal })).text();
  return JSON.parse(json.replace(STRING_OR_NUMBER, (all, number) => (number ? `"${all}"` : all)));
}

/** @param {object} body */
export const askForCsv = async (body) => (await send("/sql", { body, accept: "text/csv" })).blob();

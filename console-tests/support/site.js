// Starts a server, an issuer and a browser for the test file that imports this.
import { after, before } from "node:test";
import { openTab, startBrowser } from "./browser.js";
import { startIssuer } from "./issuer.js";
import { startQuern } from "./server.js";

const PASSWORDS = { root: "root-password", zoë: "pässword:1" };
export let issuer, quern, browser;

before(async () => {
  issuer = await startIssuer();
  browser = await startBrowser();
  quern = await startQuern(issuer.url);
});
after(() => Promise.all([browser?.close(), quern?.stop(), issuer?.stop()]));

export const basic = (user) =>
  `Basic ${Buffer.from(`${user}:${PASSWORDS[user]}`).toString("base64")}`;
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const see = (place, text) => place.getByText(text).first().waitFor();

export async function api(user, path, body) {
  const request = { method: body ? "POST" : "GET", body: JSON.stringify(body) };
  const reply = await fetch(`${quern.url}api/v1${path}`, {
    ...request,
    headers: { Authorization: basic(user) },
  });
  return { status: reply.status, ...(await reply.json()) };
}

export async function enter(page, user) {
  await page.getByLabel("User name").fill(user);
  await page.getByLabel("Password").fill(PASSWORDS[user]);
  await page.keyboard.press("Enter");
  await button(page, "Sign out").waitFor();
}

export async function signIn(t, user, place) {
  const page = await openTab(t, browser, quern.url);
  await page.goto(`#/${place}`);
  await enter(page, user);
  return page;
}

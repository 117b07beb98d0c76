import { useEffect, useState } from "./preact.js";

const KEY = "quern.theme";
const CHANGED = "quern:theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const ofSystem = () => (prefersDark.matches ? "dark" : "light");
const current = () => localStorage.getItem(KEY) ?? ofSystem();

export function applyTheme() {
  document.documentElement.dataset.theme = current();
  dispatchEvent(new Event(CHANGED));
}
prefersDark.addEventListener("change", applyTheme);

/** Switches the theme. Switching back to the system's theme follows the system again. */
export function toggleTheme() {
  const next = current() === "dark" ? "light" : "dark";
  if (next === ofSystem()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, next);
  applyTheme();
}

export function useTheme() {
  const [theme, setTheme] = useState(current());
  useEffect(() => {
    const follow = () => setTheme(current());
    addEventListener(CHANGED, follow);
    return () => removeEventListener(CHANGED, follow);
  }, []);
  return theme;
}

/** Returns a colour of theme.css in a form that a canvas accepts. @param {string} name */
export function colour(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

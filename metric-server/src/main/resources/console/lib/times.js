// Dates and times of an answer. They are shown as they were sent, never in the browser's zone.
/** @import {Format} from "./types.js" */

const DAY = 86_400_000;
const ISO = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d(?::\d\d)?)(\.\d+)?)?(Z)?$/;

/** @type {Record<string, "short" | "long" | "numeric">} */
const MONTHS = {
  locale_short_month: "short",
  locale_long_month: "long",
  locale_number_month: "numeric",
};

/** Reads a time as if in UTC. A year beyond four digits gives NaN. @param {string} text */
export function epochMs(text) {
  const [, day, time = "00:00", fraction = ""] = ISO.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}${fraction}Z`) : NaN;
}

/** @param {Date} date */
function isoWeek(date) {
  const thursday = new Date(date.getTime() + (3 - ((date.getUTCDay() + 6) % 7)) * DAY);
  const year = thursday.toISOString().slice(0, 4);
  const week = Math.floor((thursday.getTime() - Date.parse(year)) / (7 * DAY)) + 1;
  return `${year}-W${String(week).padStart(2, "0")}`;
}

/** @param {Date} date @param {Format} format */
function datePart(date, { date_format: style = "year_month_day", leading_zeros: padded }) {
  if (style === "no_date") return "";
  if (style === "year_week") return isoWeek(date);
  if (!(style in MONTHS)) return date.toISOString().slice(0, 10);
  const day = padded ? "2-digit" : "numeric";
  const month = MONTHS[style] === "numeric" ? day : MONTHS[style];
  return date.toLocaleDateString(undefined, { timeZone: "UTC", year: "numeric", month, day });
}

/** @param {Date} date @param {Format} format */
function timePart(date, { type, time_format: style, leading_zeros: padded }) {
  if (type === "date" || style === "no_time") return "";
  return date.toLocaleTimeString(undefined, {
    timeZone: "UTC",
    hour: padded ? "2-digit" : "numeric",
    minute: "2-digit",
    second: style === "locale_hour_minute" ? undefined : "2-digit",
  });
}

/** @param {string} text @param {Format} format */
export function formatTime(text, format) {
  const date = new Date(epochMs(text));
  if (!format.type?.startsWith("date") || Number.isNaN(date.getTime())) {
    return text.replace("T", " ");
  }
  const time = timePart(date, format);
  return [datePart(date, format), time, time && text.endsWith("Z") && "UTC"]
    .filter(Boolean)
    .join(" ");
}

// Shows the values of an answer in their format. Numbers stay text, which Intl reads digit for digit.
/** @import {Cell, Format} from "./types.js" */
import { formatTime } from "./times.js";

/** @param {string} type */
export const isNumber = (type) => /^(integer|bigint|double|decimal)/.test(type);

/** @param {string} type */
export const isTime = (type) => /^(date|timestamp)/.test(type);

/** The most decimal places that every browser's Intl accepts. */
const MAX_PLACES = 20;
/** Matches a quotient's type, whose trailing zeros carry no information. */
const QUOTIENT = /^decimal\(38,(19|2\d)\)/;
const BYTE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte", "petabyte"];

/** @param {Format} format @returns {Intl.NumberFormatOptions} */
function places({ type, decimal_places: given, abbreviation = "none" }) {
  const digits = given?.places ?? 2;
  if (given?.type === "exact") {
    return { minimumFractionDigits: digits, maximumFractionDigits: digits };
  }
  if (given?.type === "all" || (!given && type === "number" && abbreviation === "none")) {
    return { maximumFractionDigits: MAX_PLACES };
  }
  if (!given && type === "currency") return {};
  return { minimumFractionDigits: 0, maximumFractionDigits: digits };
}

/** @param {string} digits @param {Intl.NumberFormatOptions} options */
const write = (digits, options) =>
  new Intl.NumberFormat(undefined, options).format(/** @type {`${number}`} */ (digits));

/** @param {string} digits @param {Format} format */
function formatNumber(digits, format) {
  const { type, abbreviation } = format;
  /** @type {Intl.NumberFormatOptions} */
  const options = { ...places(format), useGrouping: !format.hide_group_separator };
  if (type === "byte") {
    const size = Number(digits);
    const power = Math.max(
      0,
      BYTE_UNITS.findLastIndex((_, i) => Math.abs(size) >= 1000 ** i),
    );
    return write(`${size / 1000 ** power}`, { ...options, style: "unit", unit: BYTE_UNITS[power] });
  }
  if (abbreviation === "compact" || abbreviation === "scientific") options.notation = abbreviation;
  if (type === "percentage") options.style = "percent";
  if (type === "currency") {
    Object.assign(options, { style: "currency", currency: format.currency_code });
  }
  return write(digits, options);
}

/** Adds separators and changes no digit. @param {string} digits */
function grouped(digits) {
  if (/e/i.test(digits)) {
    const size = Math.abs(Number(digits));
    return size >= 1 && size < 1e21 ? write(digits, { maximumFractionDigits: MAX_PLACES }) : digits;
  }
  // The fraction may be longer than Intl takes, so it is only asked for the decimal mark.
  const [whole, fraction] = digits.split(".");
  return write(whole, {}) + (fraction ? write("0.5", {}).slice(1, -1) + fraction : "");
}

/** A value as the server sent it. @param {Cell} cell */
export const raw = (cell) => (Array.isArray(cell) ? JSON.stringify(cell) : String(cell ?? "NULL"));

/**
 * @param {Cell} cell
 * @param {{type: string, format: Format, isMeasure: boolean}} column Without a format, only a
 *   measure gets separators: a dimension may be a year or an id.
 */
export function formatted(cell, { type, format, isMeasure }) {
  if (typeof cell !== "string") return raw(cell);
  if (isTime(type)) return formatTime(cell, format);
  if (!isNumber(type) || !/\d/.test(cell)) return cell;
  if (format.type && !format.type.startsWith("date")) return formatNumber(cell, format);
  const digits = QUOTIENT.test(type) ? cell.replace(/\.0*$|(\.\d*[1-9])0+$/, "$1") : cell;
  return isMeasure ? grouped(digits) : digits;
}

/** A short label for an axis. @param {number} value @param {Format} format */
export const abbreviated = (value, format) =>
  formatNumber(String(value), {
    ...format,
    abbreviation: "compact",
    decimal_places: { type: "max", places: Math.abs(value) < 1 ? 6 : 2 },
  });

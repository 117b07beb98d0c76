// What the user has picked, read from the URL and written as SQL.
/** @import {Field, View} from "../lib/types.js" */
import { isNumber, isTime } from "../lib/values.js";

/**
 * @typedef {{field: string, op: string, value: string}} Filter
 * @typedef {{field: Field, grain: string}} Group
 * @typedef {{view: View, measures: Field[], groups: Group[], filters: Filter[], limit: number,
 *   values: [name: string, value: string][], unknown: string[]}} Picks
 */

export const GRAINS = ["hour", "day", "week", "month", "quarter", "year"];
export const LIMITS = [10, 100, 1000, 10_000];
export const OPERATORS = new Map([
  ["=", "is"],
  ["<>", "is not"],
  ["IN", "is one of"],
  ["NOT IN", "is none of"],
  [">", ">"],
  [">=", "≥"],
  ["<", "<"],
  ["<=", "≤"],
  ["LIKE", "is like"],
  ["IS NULL", "is null"],
  ["IS NOT NULL", "is not null"],
]);

/** @param {Filter} filter */
export const needsValue = ({ op }) => !op.endsWith("NULL");

/** @param {Filter} filter */
export const encodeFilter = ({ field, op, value }) => JSON.stringify([field, op, value]);

/** @param {Group} group */
export const encodeGroup = ({ field, grain }) => (grain ? `${field.name}.${grain}` : field.name);

/** @param {string} text @param {View} view @returns {Filter | undefined} */
function decodeFilter(text, view) {
  try {
    const [field, op, value] = JSON.parse(text);
    const isKnown = [...view.dimensions, ...view.measures].some(({ name }) => name === field);
    return isKnown && OPERATORS.has(op) ? { field, op, value: String(value) } : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} text @param {View} view */
const decodeGroup = (text, view) =>
  ["", ...GRAINS]
    .flatMap((grain) => view.dimensions.map((field) => ({ field, grain })))
    .find((group) => encodeGroup(group) === text);

/** Reads `name=value` for a parameter. @param {string} text @param {View} view @returns {[string, string] | undefined} */
function decodeValue(text, view) {
  const name = view.parameters.find((each) => text.startsWith(`${each.name}=`))?.name;
  return name ? [name, text.slice(name.length + 1)] : undefined;
}

/** Reads the picks. Fields that the view lacks go to `unknown`. @param {URLSearchParams} params @param {View} view @returns {Picks} */
export function readPicks(params, view) {
  /** @type {string[]} */
  const unknown = [];
  /** @template T @param {string} param @param {(text: string) => T | undefined} decode @returns {T[]} */
  const each = (param, decode) =>
    params.getAll(param).flatMap((text) => {
      const found = decode(text);
      if (!found) unknown.push(text);
      return found ? [found] : [];
    });
  return {
    view,
    measures: each("m", (text) => view.measures.find(({ name }) => name === text)),
    groups: each("d", (text) => decodeGroup(text, view)),
    filters: each("f", (text) => decodeFilter(text, view)),
    values: each("p", (text) => decodeValue(text, view)),
    limit: LIMITS.find((limit) => String(limit) === params.get("limit")) ?? 1000,
    unknown,
  };
}

/** @param {string} name */
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {string} value @param {string} type */
const literal = (value, type) =>
  isNumber(type) && /^-?\d+(\.\d+)?$/.test(value) ? value : `'${value.replaceAll("'", "''")}'`;

/** @param {Filter[]} filters @param {Field[]} fields @param {(name: string) => string} refer */
const conditions = (filters, fields, refer) =>
  filters.flatMap((filter) => {
    const { field, op, value } = filter;
    const type = fields.find(({ name }) => name === field)?.type;
    if (!type || (needsValue(filter) && value === "")) return [];
    if (!needsValue(filter)) return [`${refer(field)} ${op}`];
    const list = value.split(",").map((item) => literal(item.trim(), type));
    return [
      `${refer(field)} ${op} ${op.endsWith("IN") ? `(${list.join(", ")})` : literal(value, type)}`,
    ];
  });

/** Writes the query, or "" if nothing is picked. It sorts by time, or else the largest first. @param {Picks} picks */
export function toSql({ view, measures, groups, filters, values, limit }) {
  /** @param {string} name */
  const measure = (name) => `MEASURE(${quoted(name)})`;
  const outputs = [
    ...groups.map(({ field: { name }, grain }) =>
      grain ? `DATE_TRUNC('${grain}', ${quoted(name)}) AS ${quoted(name)}` : quoted(name),
    ),
    ...measures.map(({ name }) => measure(name)),
  ];
  if (outputs.length === 0) return "";
  const positions = groups.map((_, index) => `${index + 1}`);
  const isSequence = groups.some(({ field }) => isTime(field.type) || isNumber(field.type));
  const isRanked = !isSequence && groups.length > 0 && measures.length > 0;
  const args = values.map(([name, value]) => `${quoted(name)} => ${literal(value, "text")}`);
  return Object.entries({
    SELECT: outputs.join(", "),
    FROM: quoted(view.name) + (args.length > 0 ? `(${args.join(", ")})` : ""),
    WHERE: conditions(filters, view.dimensions, quoted).join(" AND "),
    "GROUP BY": positions.join(", "),
    HAVING: conditions(filters, view.measures, measure).join(" AND "),
    "ORDER BY": [...(isRanked ? [`${groups.length + 1} DESC NULLS LAST`] : []), ...positions].join(
      ", ",
    ),
    LIMIT: groups.length > 0 ? `${limit}` : "",
  })
    .filter(([, text]) => text)
    .map((clause) => clause.join(" "))
    .join("\n");
}

/** @import {Answer, Format, View} from "../lib/types.js" */
import { isNumber } from "../lib/values.js";

/**
 * @typedef {{index: number, name: string, title: string, type: string, format: Format,
 *   isMeasure: boolean}} Column
 */

const ALIAS = /(?:\bAS\s|\))\s*(?:AS\s+)?(?:"([^"]+)"|`([^`]+)`|([\p{L}\d_]+))/giu;
const MEASURE_UNDER_OWN_NAME = /(?:\bSELECT|,)\s*MEASURE\("?(\w+)"?\)\s+AS\s+"?\1\b"?/gi;

/** @param {string} sql */
const aliasesIn = (sql) =>
  [...sql.replace(MEASURE_UNDER_OWN_NAME, ",").matchAll(ALIAS)].map((match) =>
    (match[1] ?? match[2] ?? match[3]).toLowerCase(),
  );

/**
 * Gives each column the title and format of the field that it is named after. A name that the
 * user's SQL gives may stand for anything, so it gets none.
 *
 * @param {Answer} answer @param {View[]} views @param {string} ownSql @returns {Column[]}
 */
export function describe(answer, views, ownSql) {
  const named = answer.routes.map(({ view, part_of }) => part_of ?? view);
  const asked = views.filter(({ name }) => named.includes(name));
  const measures = asked.flatMap((view) => view.measures);
  const fields = [...measures, ...asked.flatMap((view) => view.dimensions)];
  const aliases = aliasesIn(ownSql);
  return answer.columns.map(({ name, type }, index) => {
    const namesakes = fields.filter((each) => each.name.toLowerCase() === name.toLowerCase());
    const isField =
      namesakes.length === 1 && namesakes[0].type === type && !aliases.includes(name.toLowerCase());
    const field = isField ? namesakes[0] : undefined;
    const isLikelyKey = index === 0 && answer.columns.length > 1 && answer.rows.length > 1;
    return {
      index,
      name,
      type,
      title: field?.display_name ?? name,
      format: field?.format ?? {},
      isMeasure: field ? measures.includes(field) : isNumber(type) && !isLikelyKey,
    };
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { describe } from "../metric-server/src/main/resources/console/explore/columns.js";
import { formatted } from "../metric-server/src/main/resources/console/lib/values.js";

// Whatever this machine's locale is.
const { NumberFormat } = Intl;
Intl.NumberFormat = function (_, options) {
  return new NumberFormat("en-US", options);
};

const places = (type, count) => ({ decimal_places: { type, places: count } });

test("formats round as they say, and nothing else changes a digit", () => {
  for (const [cell, type, format, expected] of [
    ["12345678901234567890.120", "decimal(38,3)", {}, "12,345,678,901,234,567,890.120"],
    ["-0.123456789012345678901234", "decimal(38,24)", {}, "-0.123456789012345678901234"],
    ["1200.00000000000000000000", "decimal(38,20)", {}, "1,200"],
    ["1.00500000000000000000", "decimal(38,20)", {}, "1.005"],
    ["1.2345678E7", "double", {}, "12,345,678"],
    ["1.0E-300", "double", {}, "1.0E-300"],
    ["-Infinity", "double", { type: "number" }, "-Infinity"],
    ["1.005", "decimal(4,3)", { type: "number", ...places("exact", 2) }, "1.01"],
    ["1234.50", "decimal(6,2)", { type: "number", hide_group_separator: true }, "1234.5"],
    ["0.12345", "double", { type: "percentage", ...places("max", 1) }, "12.3%"],
    [
      "1500000",
      "bigint",
      { type: "currency", currency_code: "USD", abbreviation: "compact" },
      "$1.5M",
    ],
    ["2500000", "bigint", { type: "byte" }, "2.5 MB"],
    ["2024-12-30", "date", { type: "date", date_format: "year_week" }, "2025-W01"],
    ["2025-03-09T02:30:00.123456", "timestamp", {}, "2025-03-09 02:30:00.123456"],
    [null, "bigint", { type: "number" }, "NULL"],
  ]) {
    assert.equal(formatted(cell, { type, format, isMeasure: true }), expected);
  }
  assert.equal(formatted("1997", { type: "integer", format: {}, isMeasure: false }), "1997");
});

test("a column that is only named like a measure does not get its format", () => {
  const revenue = { name: "revenue", type: "double", format: { type: "currency" } };
  const views = [{ name: "sales", measures: [revenue], dimensions: [] }];
  const answer = { columns: [revenue], rows: [], routes: [{ view: "sales" }] };
  const formatIn = (output) => describe(answer, views, `SELECT ${output} FROM sales`)[0].format;
  assert.equal(formatIn("MEASURE(revenue)"), revenue.format);
  assert.equal(formatIn("MEASURE(revenue) AS revenue"), revenue.format);
  assert.deepEqual(formatIn("MEASURE(rate) AS revenue"), {});
  assert.deepEqual(formatIn('MEASURE(rate) "Revenue"'), {});
});

/** @import {ECharts} from "../vendor/echarts/index.js" */
import { html, render, useEffect, useRef, useState } from "../lib/preact.js";
import { colour, useTheme } from "../lib/theme.js";
import { Failure } from "./states.js";

/**
 * @typedef {{x: string | number, y: number | null, title: string, text: string}} Point
 * @typedef {{name: string, points: Point[], colour?: string}} Series
 * @typedef {object} Plot
 * @property {"line" | "bar"} kind
 * @property {Series[]} series
 * @property {(value: number) => string} tick
 * @property {string[]} [categories] What x indexes. Without them x is a time in UTC.
 * @property {boolean} [isStacked]
 * @property {boolean} [namesEach] whether every category must show its label
 */

/** Builds DOM nodes rather than markup, so that names stay text. @param {{seriesName: string, color: string, data: {point: Point}}[]} hovered */
function tooltip(hovered) {
  const box = document.createElement("div");
  const lines = hovered.map(
    ({ seriesName, color, data }) =>
      html` <p>
        <i style=${{ background: color }}></i><span>${seriesName}</span><b>${data.point.text}</b>
      </p>`,
  );
  render(
    html`<div class="tip">
      <h4>${hovered[0]?.data.point.title}</h4>
      ${lines}
    </div>`,
    box,
  );
  return box;
}

/** @param {Plot} plot */
function option({ kind, series, tick, categories, isStacked, namesEach }) {
  const [muted, line] = [colour("muted"), colour("line")];
  const hasLegend = series.length > 1;
  const isCrowded =
    (categories ?? []).length * Math.max(...(categories ?? []).map(({ length }) => length)) > 80;
  return {
    useUTC: true,
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: { left: 20, right: 32, top: hasLegend ? 44 : 16, bottom: 12, containLabel: true },
    legend: {
      show: hasLegend,
      type: "scroll",
      left: 14,
      top: 4,
      icon: "circle",
      itemWidth: 9,
      itemGap: 16,
      textStyle: { color: muted },
      pageTextStyle: { color: muted },
    },
    tooltip: {
      trigger: "axis",
      confine: true,
      formatter: tooltip,
      axisPointer: { type: kind === "bar" ? "shadow" : "line" },
      backgroundColor: colour("surface"),
      borderColor: line,
    },
    xAxis: {
      type: categories ? "category" : "time",
      data: categories,
      axisTick: { show: false },
      axisLine: { lineStyle: { color: line } },
      axisLabel: {
        color: muted,
        margin: 12,
        width: 110,
        overflow: "truncate",
        ...(namesEach ? { interval: 0, rotate: isCrowded ? 40 : 0 } : { hideOverlap: true }),
      },
    },
    yAxis: {
      splitNumber: 4,
      minInterval: series.every(({ points }) => points.every(({ y }) => Number.isInteger(y)))
        ? 1
        : 0,
      axisLabel: { color: muted, formatter: tick },
      splitLine: { lineStyle: { color: line, type: "dashed" } },
    },
    series: series.map((each, index) => ({
      type: kind,
      name: each.name,
      color: colour(each.colour ?? `series-${index + 1}`),
      data: each.points.map((point) => ({ value: [point.x, point.y], point })),
      stack: isStacked ? "all" : undefined,
      barMaxWidth: 44,
      itemStyle: { borderRadius: isStacked ? 0 : 3 },
      showSymbol: each.points.length < 25,
      symbol: "circle",
      areaStyle: hasLegend ? undefined : { opacity: 0.08 },
    })),
  };
}

/** @param {{label: string, plot: Plot}} props */
export function Chart({ label, plot }) {
  const frame = useRef(/** @type {HTMLElement?} */ (null));
  const [chart, setChart] = useState(/** @type {ECharts?} */ (null));
  const [error, setError] = useState(/** @type {Error?} */ (null));
  const theme = useTheme();

  useEffect(() => {
    // The library is a megabyte, so only a page with a chart waits for it.
    import("../vendor/echarts/index.js").then(
      ({ init }) => frame.current && setChart(init(frame.current)),
      setError,
    );
  }, []);
  useEffect(() => {
    if (!chart) return undefined;
    const sizes = new ResizeObserver(() => chart.resize());
    sizes.observe(chart.getDom());
    return () => {
      sizes.disconnect();
      chart.dispose();
    };
  }, [chart]);
  useEffect(() => chart?.setOption(option(plot), true), [chart, theme, JSON.stringify(plot)]);

  if (error) return html`<${Failure} error=${error} />`;
  return html`<div class="chart" role="img" aria-label=${label} ref=${frame}></div>`;
}

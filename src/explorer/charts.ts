import { areaY, dot, gridX, gridY, lineY, plot, ruleY } from "@observablehq/plot";
import type { KernelTiming } from "../browser/index.js";
import type { Moment } from "./subject.js";

const STYLE = { fontSize: "12px", fontFamily: "inherit" };

export function trainingChart(history: Moment[], y: "loss" | "validationMrr", width: number): Element {
  const isLoss = y === "loss";
  const color = isLoss ? "var(--accent)" : "var(--good)";
  // A check's figure is repeated in every report until the next check.
  const points = history.filter((moment, at) => moment[y] !== undefined && moment[y] !== history[at - 1]?.[y]);
  const along = { x: "epochs", y };
  return plot({
    width,
    height: 190,
    marginLeft: 38,
    marginBottom: 34,
    style: STYLE,
    ariaLabel: `${isLoss ? "Loss" : "Validation MRR"} by epoch`,
    x: { label: "epochs", domain: [0, history.at(-1)?.epochs || 1], ticks: 5, labelArrow: false },
    y: { label: null, zero: true, nice: true, ticks: 4, ...(points.length === 0 && { domain: [0, 1] }) },
    marks: [
      gridY({ ticks: 4 }),
      areaY(points, { ...along, fill: color, fillOpacity: 0.1 }),
      lineY(points, { ...along, stroke: color, strokeWidth: 2 }),
      dot(isLoss ? points.slice(-1) : points, { ...along, fill: color }),
    ],
  });
}

export function timingChart(timings: KernelTiming[], width: number): Element {
  const points = timings.flatMap(({ kernel, rates }) =>
    Object.entries(rates).map(([build, rate]) => ({ kernel, build, rate: rate / 1e9 })),
  );
  const rates = ({ rates }: KernelTiming) => Object.values(rates).map((rate) => rate / 1e9);
  const [builtIn, custom] = [false, true].map((is) => points.filter(({ build }) => (build === "custom") === is));
  const place = { x: "rate", y: "kernel" };
  return plot({
    width,
    height: 21 * timings.length + 50,
    marginLeft: width < 500 ? 175 : 220,
    marginTop: 44,
    style: { ...STYLE, ...(width < 500 && { fontSize: "10px" }) },
    ariaLabel: "Each kernel's speed on each build",
    x: { type: "log", axis: "top", label: "billion elements a second", ticks: width < 500 ? 3 : 8, tickFormat: "~g" },
    y: { label: null, domain: timings.map(({ kernel }) => kernel), tickSize: 0 },
    marks: [
      gridX(),
      ruleY(timings, {
        y: "kernel",
        x1: (timing) => Math.min(...rates(timing)),
        x2: (timing) => Math.max(...rates(timing)),
        strokeOpacity: 0.25,
        strokeWidth: 2,
      }),
      dot(builtIn, { ...place, r: 4, fill: ({ build }) => `var(--${build})` }),
      dot(custom, { ...place, r: 6, stroke: "var(--custom)", strokeWidth: 2, symbol: "diamond" }),
    ],
  });
}

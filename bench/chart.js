// Draws quality against time as SVG, with a panel for each race.
const [WIDTH, HEIGHT, COLUMNS] = [250, 200, 4];
const MARGIN = { left: 44, right: 14, top: 30, bottom: 38 };
const COLOURS = { ours: "#0b63c5", theirs: "#c8500a", grid: "#e3e3e3", text: "#222" };
const TICKS = [1, 10, 100, 1000];

const tag = (name, attributes, content = "") => {
  const shown = (value) => (typeof value === "number" ? Number(value.toFixed(1)) : value);
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${shown(value)}"`);
  return `<${name}${pairs.join("")}>${content}</${name}>\n`;
};
const text = (x, y, anchor, content, more) => tag("text", { x, y, "text-anchor": anchor, ...more }, content);
const scale = (from, to, start, end) => (value) => start + ((value - from) / (to - from)) * (end - start);

function panel({ title, theirs, ours, goals }) {
  const measure = Object.keys(theirs[0].scores)[0];
  const goal = goals.findLast(({ scores }) => measure in scores).scores[measure];
  const values = [...theirs, ...ours].map(({ scores }) => scores[measure]);
  const step = [0.01, 0.02, 0.05, 0.1, 0.2].find((size) => Math.max(...values) - Math.min(...values) <= 5 * size);
  const [low, high] = [Math.floor(Math.min(...values) / step), Math.ceil(Math.max(...values) / step)];
  const [left, right, top, bottom] = [MARGIN.left, WIDTH - MARGIN.right, MARGIN.top, HEIGHT - MARGIN.bottom];
  const x = (seconds) => scale(-0.15, 3, left, right)(Math.log10(seconds));
  const y = scale(low * step, high * step, bottom, top);

  const across = (value, more) => tag("line", { x1: left, x2: right, y1: y(value), y2: y(value), ...more });
  const levels = Array.from({ length: high - low + 1 }, (_, at) => (low + at) * step).map(
    (value) => across(value, { stroke: COLOURS.grid }) + text(left - 5, y(value) + 4, "end", value.toFixed(2)),
  );
  const times = TICKS.map(
    (tick) =>
      tag("line", { x1: x(tick), x2: x(tick), y1: top, y2: bottom, stroke: COLOURS.grid }) +
      text(x(tick), bottom + 14, "middle", tick),
  );
  const curves = Object.entries({ theirs, ours }).map(([side, points]) => {
    const places = points.map(({ seconds, scores }) => [x(seconds), y(scores[measure])]);
    const path = places.map((place) => place.map((value) => value.toFixed(1))).join(" ");
    const dots = places.map(([cx, cy]) =>
      tag("circle", { cx, cy, r: side === "ours" ? 2.5 : 3.5, fill: COLOURS[side] }),
    );
    return tag("polyline", { points: path, fill: "none", stroke: COLOURS[side], "stroke-width": 1.5 }) + dots.join("");
  });
  const middle = (left + right) / 2;
  return [
    text(middle, top - 12, "middle", title, { "font-weight": "bold" }),
    text(middle, bottom + 29, "middle", `${measure} after so many seconds`),
    ...levels,
    ...times,
    across(goal, { stroke: COLOURS.theirs, "stroke-dasharray": "4 3" }),
    ...curves,
  ].join("");
}

export function chart(races) {
  const [width, height] = [WIDTH * COLUMNS, HEIGHT * Math.ceil(races.length / COLUMNS) + 24];
  const panels = races.map((race, at) =>
    tag("g", { transform: `translate(${WIDTH * (at % COLUMNS)} ${HEIGHT * Math.floor(at / COLUMNS)})` }, panel(race)),
  );
  const key =
    text(width / 2 - 15, height - 8, "end", "● kbvec, whole commands", { fill: COLOURS.ours }) +
    text(width / 2 + 15, height - 8, "start", "● the peer, with its best dashed", { fill: COLOURS.theirs });
  const style = { "font-family": "sans-serif", "font-size": 11, fill: COLOURS.text };
  const root = { xmlns: "http://www.w3.org/2000/svg", viewBox: `0 0 ${width} ${height}`, ...style };
  return tag("svg", root, tag("rect", { width, height, fill: "white" }) + panels.join("") + key);
}

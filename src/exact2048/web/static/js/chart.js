// Small SVG charts. They place the points that the server sends, and compute none.

import { element, replace, shape } from "./dom.js";
import { number } from "./format.js";

const MARGIN = { top: 10, eachMark: 15, right: 14, bottom: 40 };
const LETTER_WIDTH = 7;

/**
 * A figure that redraws itself at any width.
 *
 * `x` and `y` are {format, range, log}, all optional, and `x` has a title. Without `y` there is no such axis. A layer is
 * {kind, points, name, tone}. Points are [x, y] for a line, dashes or an area, [x, low, high] for a band, and [x]
 * for a mark or for the two ends of a span. `description` says in words what the picture shows.
 */
export function chart({ title, description, x, y = null, layers, height = 240, reveal = false }) {
  const svg = shape("svg", { role: "img", "aria-label": description, height, class: reveal && "reveal" });
  const key = (layer) => element("li", { class: `${layer.kind} ${layer.tone ?? ""}` }, layer.name);
  const keys = layers.filter((layer) => layer.name && layer.kind !== "mark").map(key);
  svg.addEventListener("animationend", () => svg.classList.remove("reveal"));
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) draw(svg, contentRect.width, height, x, y, layers);
  }).observe(svg);
  const legend = keys.length > 0 && element("ul", { class: "legend" }, keys);
  return element("figure", { class: "chart" }, element("figcaption", {}, element("h3", {}, title), legend), svg);
}

function draw(svg, width, height, xAxis, yAxis, layers) {
  const points = layers.flatMap((layer) => layer.points);
  const marks = layers.filter((layer) => layer.kind === "mark");
  const [top, bottom, right] = [MARGIN.top + MARGIN.eachMark * marks.length, height - MARGIN.bottom, width - MARGIN.right];
  const y = scale(yAxis ?? {}, [0, ...points.flatMap((point) => point.slice(1))], bottom, top, height < 200 ? 28 : 45);
  const left = yAxis ? 10 + LETTER_WIDTH * Math.max(...y.ticks.map((tick) => y.format(tick).length)) : MARGIN.right;
  const across = points.map((point) => point[0]);
  // A label at either end is pushed inwards by half its width, and must still clear its neighbour.
  const longest = Math.max(...[Math.min(...across), Math.max(...across)].map((end) => (xAxis.format ?? number)(end).length));
  const x = scale(xAxis, across, left, right, Math.max(width < 480 ? 70 : 110, 1.8 * LETTER_WIDTH * longest));
  const frame = { x, y, top, bottom, width, marks };
  const level = (tick) => [
    shape("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    text(y.format(tick), left - 6, y(tick) + 4, "end"),
  ];
  const drawn = (layer) => shape("g", { class: `${layer.kind} ${layer.tone ?? ""}` }, KINDS[layer.kind](layer, frame));
  replace(svg,
    yAxis && y.ticks.map(level),
    layers.map(drawn),
    shape("line", { class: "axis", x1: left, x2: right, y1: bottom, y2: bottom }),
    x.ticks.map((tick) => [
      shape("line", { class: "axis", x1: x(tick), x2: x(tick), y1: bottom, y2: bottom + 4 }),
      text(x.format(tick), within(x(tick), x.format(tick), width), bottom + 18, "middle"),
    ]),
    text(xAxis.title, (left + right) / 2, height - 3, "middle"),
  );
}

const path = (points, { x, y }) => points.map(([a, b], n) => `${n ? "L" : "M"}${x(a).toFixed(1)} ${y(b).toFixed(1)}`).join("");
const line = ({ points }, frame) => shape("path", { d: path(points, frame) });

const KINDS = {
  line,
  dashes: line,
  area: ({ points }, frame) => line({ points: [[points[0][0], 0], ...points, [points.at(-1)[0], 0]] }, frame),
  band: ({ points }, frame) => line({ points: [...points, ...points.map(([at, , high]) => [at, high]).reverse()] }, frame),
  span: ({ points: [[from], [to]] }, { x, top, bottom }) =>
    shape("rect", { x: x(from), y: top, width: Math.max(2, x(to) - x(from)), height: bottom - top }),
  mark(layer, { x, top, bottom, width, marks }) {
    const at = x(layer.points[0][0]);
    // Each label has a line of its own, and leans away from the other mark.
    const order = marks.toSorted((a, b) => a.points[0][0] - b.points[0][0]).indexOf(layer);
    const lean = marks.length > 1 ? (order ? 1 : -1) * (LETTER_WIDTH * layer.name.length) / 2 : 0;
    const baseline = top - 8 - MARGIN.eachMark * order;
    const label = text(layer.name, within(at + lean, layer.name, width), baseline, "middle");
    return [shape("path", { d: `M${at} ${top - 2}V${bottom}` }), label];
  },
};

const text = (words, x, y, anchor) => shape("text", { x, y, "text-anchor": anchor }, words);

/** Where to centre `words` so that they stay inside the picture. */
function within(x, words, width) {
  const half = (LETTER_WIDTH * words.length) / 2;
  return Math.min(Math.max(x, half), width - half);
}

/** A function from values to pixels, with round `ticks` about `spacing` pixels apart. Values off the range stop at its end. */
function scale({ range, log = false, format = number, finest = 1 }, values, from, to, spacing) {
  const warp = log ? Math.log10 : (value) => value;
  const [low, high] = (range ?? [Math.min(...values), Math.max(...values)]).map(warp);
  const extent = high - low || 1;
  const place = (value) => from + (to - from) * Math.min(1, Math.max(0, (warp(value) - low) / extent));
  const rough = Math.max(finest, (extent * spacing) / Math.abs(to - from));
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= 0.85 * rough);
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, n) => (first + n) * step);
  return Object.assign(place, { format, ticks: log ? ticks.map((power) => 10 ** power) : ticks });
}

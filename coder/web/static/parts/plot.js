// A small picture of a hypothesis against the original's figures. The server says what is in it.

import { h } from "../core/dom.js";
import { decimals, shortened } from "../core/formats.js";

const WIDTH = 500;
const LOOKS = { "✓": "", "✕": "broken" };

function scale(values, from, to) {
  const known = values.filter((value) => typeof value === "number");
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const room = (high - low || 1) * 0.1;
  return (value) => from + ((value - low + room) / (high - low + 2 * room)) * (to - from);
}

function figure(width, height, caption, ...drawing) {
  return h(
    "figure.plot",
    h("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption }, drawing),
    h("figcaption", caption),
  );
}

function pointsPlot({ caption, points, lines, guides, predicted }, width) {
  const extents = points.flatMap(({ span, allowed }) => [span.value, span.low, span.high, ...(allowed ?? [])]);
  const y = scale([...extents, ...guides, ...lines.map((line) => line.needs)], 84, 2);
  const places = new Map(
    points.map(({ name, span }, index) => [name, { cx: (width * (index + 0.5)) / points.length, cy: y(span.value) }]),
  );
  const line = ({ high, low, sign, needs }) => {
    const [a, b] = [places.get(high), places.get(low)];
    return h(
      "g.link",
      { class: LOOKS[sign] ?? "neutral" },
      h("line", { x1: a.cx, y1: a.cy, x2: b.cx, y2: b.cy }),
      needs !== null && h("line.gap", { x1: a.cx - 22, x2: a.cx + 22, y1: y(needs), y2: y(needs) }),
      sign && h("text", { x: (a.cx + b.cx) / 2, y: (a.cy + b.cy) / 2 }, sign),
    );
  };
  const point = ({ name, span, allowed }) => {
    const { cx, cy } = places.get(name);
    return [
      allowed
        ? h("rect.band", { x: cx - 13, width: 26, y: y(allowed[1]), height: y(allowed[0]) - y(allowed[1]) })
        : span.low !== null && h("line.whisker", { x1: cx, x2: cx, y1: y(span.low), y2: y(span.high) }),
      h("circle", { cx, cy, r: 4, class: predicted ? "hollow" : "" }),
      h("text.name", { x: cx, y: 98 }, h("title", name), shortened(name, Math.floor(width / 7 / points.length))),
      !predicted && points.length < 12 && h("text.name.soft", { x: cx, y: 113 }, decimals(span.value)),
    ];
  };
  return figure(
    width,
    predicted ? 106 : 121,
    caption,
    h("line.axis", { x1: 0, x2: width, y1: 86, y2: 86 }),
    guides.map((value) => [
      h("line.guide", { x1: 36, x2: width, y1: y(value), y2: y(value) }),
      h("text.value", { x: 0, y: y(value) }, decimals(value)),
    ]),
    lines.map(line),
    points.map(point),
  );
}

function differencesPlot({ caption, differences }) {
  const x = scale([0, ...differences.flat()], 230, WIDTH - 30);
  const row = ([label, low, high], index) => {
    const middle = 14 + 24 * index;
    return [
      h("text.value", { x: 0, y: middle }, h("title", label), shortened(label, 32)),
      h("rect.band", { x: x(low), width: x(high) - x(low), y: middle - 7, height: 14 }),
      h("text.value.before", { x: x(low) - 4, y: middle }, decimals(low)),
      h("text.value", { x: x(high) + 4, y: middle }, decimals(high)),
    ];
  };
  const bottom = 24 * differences.length + 4;
  return figure(
    WIDTH,
    bottom + 18,
    caption,
    h("line.guide", { x1: x(0), x2: x(0), y1: 0, y2: bottom }),
    h("text.name", { x: x(0), y: bottom + 10 }, "no difference"),
    differences.map(row),
  );
}

export const plot = (found, width = WIDTH) =>
  found && (found.differences.length ? differencesPlot(found) : pointsPlot(found, width));

// A small picture of a hypothesis against the original's means.

import { h } from "./dom.js";
import { brief, decimals, shortened } from "./formats.js";

const WIDTH = 500;
const Z = 1.96;

function scale(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low || 1) * 0.12;
  return (value) => from + ((value - low + room) / (high - low + 2 * room)) * (to - from);
}

/** [higher, lower] if the weights are a plain difference of two groups. */
function pairOf(weights) {
  const [[a, first] = [], [b, second] = [], ...rest] = Object.entries(weights);
  return rest.length || first !== -second ? null : first > 0 ? [a, b] : [b, a];
}

/** Without the original's means, a group stands above those that it should exceed. */
function predictedRanks(names, pairs) {
  const ranks = Object.fromEntries(names.map((name) => [name, { mean: 0 }]));
  for (const _ of names) {
    for (const {
      pair: [high, low],
      equality,
    } of pairs) {
      ranks[high].mean = Math.max(ranks[high].mean, ranks[low].mean + !equality);
      if (equality) ranks[low].mean = ranks[high].mean;
    }
  }
  return ranks;
}

function figure(height, caption, ...drawing) {
  return h(
    "figure.plot",
    h("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": caption }, drawing),
    h("figcaption", caption),
  );
}

function meansPlot({ constraints, intervals, mentioned }, original, ends) {
  const names = mentioned.filter((name) => name in original);
  if (names.length < mentioned.length) return null;
  const known = names.every((name) => original[name].mean !== null);
  const pairs = constraints.map((one) => ({ ...one, pair: pairOf(one.weights) })).filter((one) => one.pair);
  if (!known && (!pairs.length || intervals.length)) return null;
  const groups = known ? original : predictedRanks(names, pairs);
  const bands = intervals
    .map(({ weights, low, high }) => [Object.entries(weights), low, high])
    .filter(([terms]) => terms.length === 1);
  const spans = bands.map(([[[name, weight]], ...limits]) => [
    name,
    ...limits.map((limit) => limit / weight).sort((a, b) => a - b),
  ]);
  const margin = ({ sd, n }) => (sd && n && !spans.length ? (Z * sd) / Math.sqrt(n) : 0);
  const values = names.flatMap((name) => [-1, 1].map((side) => groups[name].mean + side * margin(groups[name])));
  const limits = spans.length && ends ? ends : [];
  const y = scale([...values, ...spans.flatMap(([, ...both]) => both), ...limits], 104, 2);
  const x = (name) => (WIDTH * (names.indexOf(name) + 0.5)) / names.length;
  const point = (name) => ({ cx: x(name), cy: y(groups[name].mean) });

  const link = ({ pair, holds, equality }) => {
    const [a, b] = pair.map(point);
    const judged = known && !equality && holds !== null;
    return h(
      "g.link",
      { class: !judged ? "neutral" : holds ? "" : "broken" },
      h("line", { x1: a.cx, y1: a.cy, x2: b.cx, y2: b.cy }),
      (judged || equality) &&
        h("text", { x: (a.cx + b.cx) / 2, y: (a.cy + b.cy) / 2 }, equality ? "=" : holds ? "✓" : "✕"),
    );
  };
  const group = (name) => {
    const { mean } = groups[name];
    return [
      h("line.whisker", {
        x1: x(name),
        x2: x(name),
        y1: y(mean - margin(groups[name])),
        y2: y(mean + margin(groups[name])),
      }),
      h("circle", { ...point(name), r: 4, class: known ? "" : "hollow" }),
      known && names.length < 12 && h("text.name.soft", { x: x(name), y: 133 }, decimals(mean)),
      h("text.name", { x: x(name), y: 118 }, h("title", name), shortened(name, Math.floor(76 / names.length))),
    ];
  };
  const whiskers = names.some((name) => margin(groups[name])) ? ", with 95% intervals" : "";
  return figure(
    known ? 141 : 126,
    !known
      ? "The predicted pattern."
      : spans.length
        ? "Bars: what the hypothesis allows. Points: the original's means."
        : `The original's means${whiskers}.`,
    h("line.axis", { x1: 0, x2: WIDTH, y1: 106, y2: 106 }),
    limits.map((end) => [
      h("line.guide", { x1: 26, x2: WIDTH, y1: y(end), y2: y(end) }),
      h("text.value", { x: 0, y: y(end) }, brief(end)),
    ]),
    spans.map(([name, low, high]) =>
      h("rect.band", { x: x(name) - 13, width: 26, y: y(high), height: y(low) - y(high) }),
    ),
    constraints
      .flatMap(({ sides }) => sides.map(pairOf))
      .filter(Boolean)
      .map((pair) => link({ pair, holds: null })),
    pairs.map(link),
    names.map(group),
  );
}

function differencesPlot(intervals) {
  const x = scale([0, ...intervals.flatMap(({ low, high }) => [low, high])], 230, WIDTH - 30);
  const row = ({ weights, low, high }, index) => {
    const middle = 14 + 24 * index;
    const terms = Object.entries(weights).sort((a, b) => b[1] - a[1]);
    const label = terms
      .map(
        ([name, weight]) =>
          `${weight < 0 ? "−" : "+"} ${Math.abs(weight) === 1 ? "" : `${brief(Math.abs(weight))} `}${name}`,
      )
      .join(" ")
      .replace("+ ", "");
    return [
      h("text.value", { x: 0, y: middle }, h("title", label), shortened(label, 32)),
      h("rect.band", { x: x(low), width: x(high) - x(low), y: middle - 7, height: 14 }),
      h("text.value.before", { x: x(low) - 4, y: middle }, decimals(low)),
      h("text.value", { x: x(high) + 4, y: middle }, decimals(high)),
    ];
  };
  const bottom = 24 * intervals.length + 4;
  return figure(
    bottom + 18,
    "Bars: the differences that the hypothesis allows.",
    h("line.guide", { x1: x(0), x2: x(0), y1: 0, y2: bottom }),
    h("text.name", { x: x(0), y: bottom + 10 }, "no difference"),
    intervals.map(row),
  );
}

/** `original` maps each group to its mean, SD and n; `ends` are those of the response scale. */
export function plot(reading, original, ends) {
  const differences = reading.intervals.filter(({ weights }) => Object.keys(weights).length > 1);
  return differences.length ? differencesPlot(differences) : meansPlot(reading, original, ends);
}

// A hypothesis read back: its formula, its meaning in words, and what speaks against it.

import { h } from "../dom.js";
import { percent } from "../formats.js";
import { notice } from "../parts.js";

export const KINDS = {
  free: "Formula",
  "minimal difference": "Minimal difference",
  "mean intervals": "Intervals on means",
  "difference intervals": "Intervals on differences",
};

export function formula({ tokens }) {
  // A line breaks between the parts that & joins, where it can.
  const parts = [[]];
  for (const [space, kind, text] of tokens) {
    if (kind === "and") parts.push([]);
    parts.at(-1).push([parts.at(-1).length > 0 && space, kind === "name" ? h("i", text) : text]);
  }
  return h(
    "p.formula",
    parts.map((part, index) => [index > 0 && " ", h("span", part)]),
  );
}

export function inWords({ plain, notes }, choice) {
  const where = choice.between === "extremes" ? "from the lowest group to the highest" : "at each step";
  const gap = choice.kind === "minimal difference" ? `, by at least ${choice.gap ?? 0.2} SD ${where}` : "";
  return [h("p.reading", `In words: ${plain}${gap}.`), notes.map((note) => h("p.hint", note))];
}

function tooWide({ allows_no_effect, scale_share }, chance) {
  return notice(
    "warn",
    h("b", "These intervals may be too wide to be refuted. "),
    allows_no_effect && "They also hold if all groups are equal. ",
    scale_share && `The widest covers ${percent(scale_share)} of what the scale allows. `,
    typeof chance === "number" &&
      `With no effect, your sample would still support them ${percent(chance)} of the time. `,
    chance === null && "Give the desired support and the sample to see how often no effect would support them. ",
    "An ordering of the original's means is a sharper test.",
  );
}

export const doubtful = (reading) => reading.too_wide || reading.contradicted?.length > 0;

export function verdicts(reading, { kind }, chance) {
  const { contradicted, constraints, too_wide, scale_share } = reading;
  if (contradicted?.length) {
    return notice(
      "warn",
      h("b", "The original's own means disagree. "),
      `They break ${contradicted.join(" and ")}. Is the scale reversed, or is the sentence about another outcome?`,
    );
  }
  if (too_wide) return tooWide(reading, chance);
  if (constraints.every((one) => one.equality))
    return notice("info", "Observed means are never exactly equal, so the original's cannot check this.");
  if (!contradicted)
    return notice(
      "info",
      "Give the original's means, so that a reversed scale can be caught. ",
      h("a", { href: "#means" }, "Go to Means"),
    );
  if (kind.endsWith("intervals")) {
    return (
      scale_share && notice("good", `The widest interval covers ${percent(scale_share)} of what the scale allows.`)
    );
  }
  return notice("good", `The original's own means agree${kind === "minimal difference" ? " with this order" : ""}.`);
}

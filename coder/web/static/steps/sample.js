// Desired support, the sampling plan, and how that plan would fare.

import { job, request } from "../api.js";
import { h, redraw } from "../dom.js";
import { allSaved, checkboxes, field, input, remove } from "../fields.js";
import { brief, NUMBER, percent } from "../formats.js";
import { failure, jobButton, more, notice, removeButton, section, table } from "../parts.js";
import { confirmed, set, store } from "../store.js";
import { readings } from "./hypotheses.js";
import { formula } from "./reading.js";

const SUPPORT_HEAD = h("div.support.hint", h("span"), h("span"), h("span", "BF"), h("span", "Error probability"));
const basis = () =>
  JSON.stringify(confirmed("design", "original", "hypotheses", "comparisons", "sampling", "planning", "analysis"));
const number = (label, path, options) => field(label, path, { format: NUMBER, ...options });

const analysis = job(async () => {
  await allSaved();
  return { basis: basis(), ...(await request("plan", {})) };
});

function support(choice, index) {
  const reading = readings().value?.[choice.name];
  return h(
    "div.support",
    { key: choice.name },
    h("b", choice.name),
    h(
      "div.grows",
      reading?.tokens && formula(reading),
      choice.kind === "minimal difference" && h("span.hint", "with a minimal difference"),
    ),
    h(
      "div",
      input(`Desired support for ${choice.name}`, ["hypotheses", index, "support"], {
        format: NUMBER,
        class: "number",
      }),
    ),
    h("span.hint", choice.support > 1 && percent(1 / (1 + choice.support))),
  );
}

function rivals() {
  const { hypotheses, comparisons } = store.study;
  const names = hypotheses.map((choice) => choice.name);
  const comparison = (one, index) => {
    const choose = (chosen) => (chosen.length > 1 ? set(["comparisons", index, "hypotheses"], chosen) : redraw());
    return h(
      "div.card",
      h(
        "div.line",
        checkboxes("These compete (at least two)", names, one.hypotheses, choose),
        h("span.spacer"),
        removeButton("the comparison", () => remove(["comparisons", index])),
      ),
      number("Desired support between them (optional)", ["comparisons", index, "support"]),
    );
  };
  const free = names.filter((name) => !comparisons.some((one) => one.hypotheses.includes(name)));
  const add = () => set(["comparisons", comparisons.length], { hypotheses: free.slice(0, 2) });
  return more(
    "Weigh hypotheses against each other",
    comparisons.length,
    comparisons.map(comparison),
    free.length > 1 && h("div", h("button", { onclick: add }, "Add a comparison")),
  );
}

function assumptions() {
  const planning = (label, name, options) => number(label, ["planning", name], options);
  return more(
    "The prior, and what the design analysis assumes",
    !!analysis.error,
    h(
      "div.row",
      number("Fraction", ["analysis", "fraction"], { hint: "3 is advised." }),
      planning("Shrunken effect", "shrink", { hint: "Share of the original's." }),
      planning("Target chance", "target", { hint: "For the smallest n." }),
    ),
    h("p.hint", "Where the original gives no value, or you expect another:"),
    h(
      "div.row",
      planning("SD", "sd"),
      store.study.design.within.length > 0 && planning("Correlation within people", "correlation"),
      planning("Mean with no effect", "no_effect"),
    ),
    h(
      "div.row.wraps",
      store.cells.map((name) => number(`Mean of ${name}`, ["planning", "means", name])),
    ),
  );
}

function bar({ supported, undecided, refuted }) {
  const part = (name, share) => h("span", { class: name, style: { width: `${100 * share.value}%` } });
  return h(
    "div.bar",
    { "aria-hidden": true },
    part("for", supported),
    part("open", undecided),
    part("against", refuted),
  );
}

function prospects([name, scenarios], target) {
  const row = ({ scenario, simulated, smallest_n }) => [
    [scenario, bar(simulated)],
    ...[simulated.supported, simulated.undecided, simulated.refuted, simulated.misleading].map(({ value }) =>
      percent(value),
    ),
    Math.round(simulated.expected_n.value),
    smallest_n ? [brief(smallest_n.value), smallest_n.error >= 0.5 && ` ± ${Math.round(smallest_n.error)}`] : "—",
  ];
  const reading = readings().value?.[name];
  const head = [
    "If the truth is",
    "For",
    "Undecided",
    "Against",
    "Misleading",
    "Expected n",
    `n for ${percent(target)}`,
  ];
  return h(
    "div.card",
    h("div.line", h("b", name), reading?.tokens && formula(reading)),
    table(head, scenarios.map(row), { class: "numbers" }),
  );
}

function results({ prospects: all, target, simulations, seed, looks, largest_n }) {
  const error = Math.max(
    ...Object.values(all)
      .flat()
      .flatMap(({ simulated }) => ["supported", "undecided", "refuted"].map((name) => simulated[name].error)),
  );
  return [
    h("p", `The chance of reaching the desired support, looking at n = ${looks.join(", ")} per group.`),
    Object.entries(all).map((entry) => prospects(entry, target)),
    h(
      "p.hint",
      `Misleading: support for the side that is false. n for ${percent(target)}: the smallest fixed n per group with that chance of support; — if there is none up to ${largest_n}. `,
      `${simulations.toLocaleString("en")} simulated studies a row, seed ${seed}; the simulation error is at most ${(100 * error).toFixed(1)} percentage points.`,
    ),
  ];
}

function pane() {
  const fresh = analysis.value?.basis === basis();
  return h(
    "div.document",
    h(
      "div.line",
      h("h2", "Design analysis"),
      h("span.spacer"),
      jobButton(fresh ? "button" : "button.primary", analysis, "Run the design analysis", "Simulating…"),
    ),
    failure(analysis),
    fresh
      ? results(analysis.value)
      : h(
          "p.hint",
          analysis.value
            ? "The plan has changed. Run the analysis again."
            : "It simulates your plan with the original's effect, a smaller one and none, and tells how often you would reach the desired support.",
        ),
  );
}

export const sample = {
  name: "Sample",
  title: "What would convince you?",
  lead: "Fix beforehand the Bayes factor that ends the study, for or against, and how many people you can test.",
  done: () =>
    store.study.hypotheses.length > 0 &&
    store.study.hypotheses.every((choice) => choice.support) &&
    !!store.study.sampling.first_batch,
  pane,
  panel: () => [
    section(
      "Desired support",
      store.study.hypotheses.length
        ? [SUPPORT_HEAD, store.study.hypotheses.map(support)]
        : notice("info", "There are no hypotheses yet. ", h("a", { href: "#hypotheses" }, "Go to Hypotheses")),
    ),
    section(
      "Participants per group",
      h(
        "div.row",
        number("First batch", ["sampling", "first_batch"]),
        number("Each further batch", ["sampling", "batch_size"]),
        number("At most", ["sampling", "maximum"]),
      ),
      h(
        "p.hint",
        "For a fixed sample, give only the first batch. Otherwise you look after each batch, and stop at the desired support.",
      ),
    ),
    store.study.hypotheses.length > 1 && rivals(),
    assumptions(),
  ],
};

// Desired support, and the sampling plan.

import { h, redraw } from "../../core/dom.js";
import { NUMBER, percent } from "../../core/formats.js";
import { fieldId } from "../../core/route.js";
import { append, change, claim, claimIndex, confirmed, edit, inClaim, opened, set, store } from "../../core/store.js";
import { view } from "../../core/views.js";
import { checkboxes, choiceField, field, input, remove } from "../../parts/fields.js";
import { answerButtons, detour, more, notice, removeButton, section, switcher } from "../../parts/pieces.js";
import { assumptionControls } from "./assumptions.js";
import { prospectsPane } from "./prospects.js";
import { formula, readings } from "./reading.js";

const POSTERIORS = [
  ["student", "Student's t (advised)"],
  ["normal", "Normal, as in bain"],
];

const number = (label, path, options) => field(label, path, { format: NUMBER, ...options });
const advice = () => view("sampling").value;

/** Every claim's hypotheses, each with its place. */
const allChoices = (claims = store.study.claims) =>
  claims.flatMap((one, at) =>
    (one.hypotheses ?? []).map((choice, index) => ({
      ...choice,
      about: claims.length > 1 && (one.design.outcome || one.name),
      place: ["claims", at, "hypotheses", index],
    })),
  );

const isComplete = (claims, sampling) =>
  allChoices(claims).length > 0 && allChoices(claims).every((choice) => choice.support) && !!sampling.first_batch;

function support({ name, place, secondary, about }) {
  const [reading, chance] = [readings().value?.[name], advice()?.error_probabilities[name]];
  return h(
    "div.support",
    { key: name },
    h("b", name),
    h(
      "div.grows",
      reading?.tokens && formula(reading),
      h("span.hint", [about, secondary && "secondary"].filter(Boolean).join(" · ")),
    ),
    h("div", input(`Desired support for ${name}`, [...place, "support"], { format: NUMBER, class: "number" })),
    h("span.hint", chance && percent(chance)),
  );
}

function startingValues() {
  const [lacking, { first_batch }] = [allChoices().filter((choice) => !choice.support), store.study.sampling];
  if (!advice() || !(lacking.length || !first_batch)) return null;
  const { support: usual, n, why_n, groups } = advice();
  const sample = `${n} participants${groups > 1 ? " per group" : ""}${why_n && ` (${why_n})`}`;
  const parts = [lacking.length > 0 && `a Bayes factor of ${usual}`, !first_batch && sample]
    .filter(Boolean)
    .join(", with ");
  const changes = () => [
    ...lacking.map(({ place }) => change([...place, "support"], usual)),
    ...(first_batch ? [] : [change(["sampling", "first_batch"], n)]),
  ];
  return notice(
    "info",
    h("p", `These are yours to choose. You could start from ${parts}, and adjust them by the design analysis.`),
    answerButtons(["Start from these", () => edit(changes(), { about: "Starting values" })]),
  );
}

function rivals() {
  const { hypotheses = [], comparisons = [] } = claim();
  const names = hypotheses.map((choice) => choice.name);
  const comparison = (one, index) => {
    const place = inClaim("comparisons", index);
    const choose = (chosen) => (chosen.length > 1 ? set([...place, "hypotheses"], chosen) : redraw());
    return h(
      "div.card",
      h(
        "div.line",
        checkboxes("These compete (at least two)", names, one.hypotheses, choose, {
          id: fieldId([...place, "hypotheses"]),
        }),
        h("span.spacer"),
        removeButton("the comparison", () => remove(place, "the comparison")),
      ),
      number("Desired support between them (optional)", [...place, "support"]),
    );
  };
  const free = names.filter((name) => !comparisons.some((one) => one.hypotheses.includes(name)));
  const add = () => append(inClaim("comparisons"), { hypotheses: free.slice(0, 2) }, { about: "Added a comparison" });
  return (
    names.length > 1 &&
    more(
      "Weigh hypotheses against each other",
      comparisons.length,
      comparisons.map(comparison),
      free.length > 1 && h("div", h("button", { onclick: add }, "Add a comparison")),
    )
  );
}

function method() {
  return more(
    "The prior, the posterior and the simulation",
    false,
    h(
      "div.row",
      number("Fraction", ["analysis", "fraction"], { hint: "3 is advised." }),
      choiceField("Posterior", ["analysis", "posterior"], POSTERIORS),
    ),
    h(
      "div.row",
      number("Shrunken effect", ["planning", "shrink"], { hint: "Share of the original's." }),
      number("Target chance", ["planning", "target"], { hint: "For the smallest n." }),
      number("Simulations", ["planning", "simulations"]),
      number("Seed", ["planning", "seed"]),
    ),
  );
}

function ofOneClaim() {
  const names = store.study.claims.map((one, index) => [index, one.name]);
  return [
    names.length > 1 &&
      h(
        "div.line",
        h("span.hint", "For the claim"),
        switcher("Claim", claimIndex(), names, (index) => redraw((opened.claim = index))),
      ),
    rivals(),
    more("Assume other values than the original's", false, assumptionControls()),
  ];
}

function panel() {
  if (!allChoices().length) return detour("There are no hypotheses yet.", "hypotheses", "Hypotheses");
  return [
    startingValues(),
    section(
      "Desired support",
      h("div.support.hint", h("span"), h("span"), h("span", "BF"), h("span", "Error probability")),
      allChoices().map(support),
    ),
    section(
      advice()?.groups === 1 ? "Participants" : "Participants per group",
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
    method(),
    ofOneClaim(),
  ];
}

export const sample = {
  name: "sample",
  label: "Sample",
  title: "What would convince you?",
  lead: "Fix beforehand the Bayes factor that ends the study, for or against, and how many people you can test.",
  owns: ["sampling", "planning", "analysis", "comparisons", "hypotheses support"],
  planned: true,
  done: () => isComplete(store.study.claims, store.study.sampling),
  pane: () => prospectsPane(isComplete(...confirmed("claims", "sampling"))),
  panel,
};

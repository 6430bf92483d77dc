// The study's hypotheses, and offers to start a new one from.

import { view } from "../api.js";
import { h } from "../dom.js";
import { pageButton } from "../paper.js";
import { failure, more, notice, removeButton, section } from "../parts.js";
import { accepted, marksOf, show, tested, testsOf, wording } from "../statements.js";
import { change, confirmed, edit, store } from "../store.js";
import { compose, composer, composing, offers } from "./composer.js";
import { grid } from "./means.js";
import { doubtful, formula, inWords, KINDS, verdicts } from "./reading.js";

export const readings = () => view("hypotheses", confirmed("design", "original", "hypotheses"));

function drop({ name }, index) {
  if (!window.confirm(`Remove the hypothesis ${name}?`)) return;
  const rivals = store.study.comparisons.map((one) => ({
    ...one,
    hypotheses: one.hypotheses.filter((other) => other !== name),
  }));
  const comparisons = change(
    "study",
    ["comparisons"],
    rivals.filter((one) => one.hypotheses.length > 1),
  );
  edit("study", [change("study", ["hypotheses", index], null), comparisons], { about: `Removing ${name}` });
}

function card(choice, index) {
  const reading = readings().value?.[choice.name];
  const ids = tested().map((item) => item.id);
  const untested = (choice.statements ?? []).filter((id) => !ids.includes(id));
  return h(
    "div.card",
    { key: choice.name },
    h(
      "div.line",
      h("b", choice.name),
      h("span.tag", choice.kind === "ordering" ? "Ordering" : KINDS[choice.kind]),
      h("span.hint", choice.statements?.length > 0 && `from ${choice.statements.join(", ")}`),
      h("span.spacer"),
      h("button.quiet", { "aria-label": `Edit ${choice.name}`, onclick: () => compose(choice, choice) }, "Edit"),
      removeButton(choice.name, () => drop(choice, index)),
    ),
    reading &&
      (reading.problem
        ? notice("bad", reading.problem)
        : [
            formula(reading),
            choice.kind === "minimal difference" && inWords(reading, choice),
            doubtful(reading) && verdicts(reading, choice),
          ]),
    untested.length > 0 && notice("warn", `${untested.join(", ")} is not among the accepted and tested expectations.`),
  );
}

function fromExpectation(item) {
  const draft = offers().value?.drafts[item.id];
  const start = () => {
    compose({ formula: draft ?? "", statements: [item.id] });
    show(item);
  };
  return h(
    "div.card",
    h(
      "div.line",
      h("blockquote.quote", h("b", `${item.id} `), wording(item)),
      pageButton(item.page, () => show(item)),
    ),
    h(
      "div.line",
      draft
        ? h("span", "Its wording suggests ", h("code", draft))
        : h("span.hint", offers().value && "Its wording gives no ordering of your groups."),
      h("span.spacer"),
      h(
        "button",
        { "aria-label": `${draft ? "Check the draft" : "Write it"} for ${item.id}`, onclick: start },
        draft ? "Check the draft" : "Write it",
      ),
    ),
  );
}

function fromGrid() {
  const formulas = offers().value?.formulas ?? [];
  const ordering = store.study.hypotheses.find((choice) => choice.kind === "ordering") ?? {
    formula: formulas.find((one) => !one.null)?.formula ?? "",
    basis: "results",
  };
  const offer = (label, detail, values) =>
    h("button.offer", { onclick: () => compose(values) }, h("b", label), h("span.hint", detail));
  const inherited = { formula: ordering.formula, statements: ordering.statements ?? [], basis: ordering.basis ?? null };
  const effect = (one) => offer(one.label, one.formula, { formula: one.formula, basis: one.null ? null : "results" });
  const further = (title, list) => list.length > 0 && more(title, false, h("div.offers", list.map(effect)));
  const general = h(
    "div.offers",
    formulas.filter((one) => !one.null && one.kind === "ordering").map(effect),
    offer(KINDS["minimal difference"], "An ordering, with a gap that matters", {
      ...inherited,
      kind: "minimal difference",
    }),
    offer(KINDS["mean intervals"], "Each mean is near the original's", { kind: "mean intervals" }),
    store.cells.length > 1 &&
      offer(KINDS["difference intervals"], "Each difference is near the original's", { kind: "difference intervals" }),
    offer("Your own formula", "Any linear equality or inequality", {}),
  );
  return [
    general,
    further(
      "Main effects, simple effects and interactions",
      formulas.filter((one) => !one.null && one.kind !== "ordering"),
    ),
    further(
      "Hypotheses of no effect",
      formulas.filter((one) => one.null),
    ),
  ];
}

function panel() {
  if (!store.cells.length)
    return notice("info", "There are no groups yet. ", h("a", { href: "#groups" }, "Go to Groups"));
  if (composing()) return composer();
  grid(); // a new hypothesis starts from it
  const dropped = accepted("expectation").filter((item) => !tested().includes(item));
  const open = tested().filter(
    (item) => !store.study.hypotheses.some((choice) => choice.statements?.includes(item.id)),
  );
  return [
    failure(readings()),
    store.study.hypotheses.length > 0 && section("In the study", store.study.hypotheses.map(card)),
    open.length > 0 && section("From the paper's expectations", open.map(fromExpectation)),
    dropped.length > 0 && h("p.hint", `Dropped as untested: ${dropped.map((item) => item.id).join(", ")}.`),
    section("From the original's results", failure(offers()), fromGrid()),
  ];
}

export const hypotheses = {
  name: "Hypotheses",
  title: "What will you evaluate?",
  lead: "Each hypothesis is weighed against everything else that could be true.",
  done: () => store.study.hypotheses.length > 0,
  marks: () => marksOf([...tested(), ...new Set(tested().flatMap(testsOf))]),
  panel,
};

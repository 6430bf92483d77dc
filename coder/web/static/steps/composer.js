// Writing one hypothesis. It stays in this tab until it is confirmed.

import { view } from "../api.js";
import { focus, h, redraw } from "../dom.js";
import { checkbox, checkboxes, labelled, scratch, scratchField, select } from "../fields.js";
import { NUMBER } from "../formats.js";
import { failure, more, notice, switcher } from "../parts.js";
import { plot } from "../plot.js";
import { tested } from "../statements.js";
import { change, confirmed, edit, remembered, store } from "../store.js";
import { grid } from "./means.js";
import { doubtful, formula, inWords, KINDS, verdicts } from "./reading.js";

const BLANK = {
  kind: "free",
  formula: "",
  gap: 0.2,
  between: "adjacent",
  groups: [],
  pairs: [],
  level: 95,
  statements: [],
  support: null,
  basis: null,
  with_original: false,
};
const kept = remembered("hypothesis", { draft: null, seen: null, error: "" });

export const composing = () => kept.draft !== null;
export const offers = () => view("offers", confirmed("design", "original", "coding"));

/** `seen` is the saved hypothesis that this one will replace. */
export function compose(values, seen = null) {
  const names = store.study.hypotheses.map((choice) => choice.name);
  const name = Array.from({ length: names.length + 1 }, (_, index) => `H${index + 1}`).find(
    (free) => !names.includes(free),
  );
  // Within participants, only the differences that a paired test gave have an interval.
  const { paired = [], groups } = grid().value ?? {};
  const pairs = paired.map((pair) => pair.groups.toSorted((a, b) => groups[b].mean - groups[a].mean));
  const draft = { name, ...BLANK, pairs, ...values };
  Object.assign(kept, { draft: { ...draft, kind: draft.kind === "ordering" ? "free" : draft.kind }, seen, error: "" });
  focus(draft.kind.endsWith("intervals") ? "scratch-level" : "scratch-formula");
}

function close() {
  kept.draft = null;
  focus("title");
}

function put(name, value) {
  kept.draft[name] = value;
  redraw();
}

/** The draft with only the settings that its kind has, and without defaults. */
function choice() {
  const { draft } = kept;
  const number = (name) => NUMBER.read(String(draft[name] ?? ""));
  const own = {
    free: { formula: draft.formula, basis: draft.basis },
    "minimal difference": { formula: draft.formula, gap: number("gap"), between: draft.between, basis: draft.basis },
    "mean intervals": { level: number("level"), groups: draft.groups },
    "difference intervals": {
      level: number("level"),
      ...(draft.pairs.length ? { pairs: draft.pairs } : { groups: draft.groups }),
    },
  }[draft.kind];
  const rest = {
    statements: draft.statements,
    support: number("support"),
    with_original: ("basis" in own && draft.with_original) || null,
  };
  const given = Object.entries({ name: draft.name.trim(), kind: draft.kind, ...own, ...rest });
  return Object.fromEntries(given.filter(([, value]) => value !== null && value.length !== 0));
}

function confirm(reading) {
  const made = choice();
  if (made.kind === "free" && !reading.has_equality && !reading.intervals.length && kept.seen?.kind !== "free")
    made.kind = "ordering";
  const { hypotheses, comparisons } = store.study;
  const index = hypotheses.findIndex((other) => other.name === kept.seen?.name);
  const changes = [
    index < 0
      ? change("study", ["hypotheses", hypotheses.length], made)
      : change("study", ["hypotheses", index], made, kept.seen),
  ];
  for (const [place, rivals] of comparisons.entries()) {
    const renamed = rivals.hypotheses.map((name) => (name === kept.seen?.name ? made.name : name));
    changes.push(change("study", ["comparisons", place, "hypotheses"], renamed));
  }
  const done = (error) => {
    if (!error) return close();
    kept.error = error.message + (error.status === 409 ? " Confirm again to replace it with yours." : "");
    kept.seen = store.study.hypotheses.find((other) => other.name === kept.seen?.name) ?? null;
  };
  edit("study", changes, { about: `The hypothesis ${made.name}`, done });
}

function insert(text) {
  const box = document.getElementById("scratch-formula");
  const before = box.value.slice(0, box.selectionStart);
  box.setRangeText(`${/(^|\s)$/.test(before) ? "" : " "}${text} `, box.selectionStart, box.selectionEnd, "end");
  put("formula", box.value);
  box.focus();
}

function formulaSettings(onkeydown) {
  const { draft } = kept;
  const pieces = [...Object.values(offers().value?.names ?? {}), ">", "<", "=", "-", "&"];
  const steps = [
    ["adjacent", "each adjacent pair"],
    ["extremes", "the extremes"],
  ];
  return [
    scratchField("Formula", draft, "formula", {
      class: "code",
      spellcheck: "false",
      placeholder: "Type, or click the names below",
      onkeydown,
    }),
    h(
      "div.chips",
      pieces.map((text) => h("button.chip", { tabindex: -1, onclick: () => insert(text) }, text)),
    ),
    draft.kind === "minimal difference" &&
      h(
        "div.row",
        scratchField("Gap, in SDs of your data", draft, "gap"),
        labelled(
          "Between",
          "between",
          select("Between", draft.between, steps, (value) => put("between", value), { id: "between" }),
        ),
      ),
  ];
}

function pairs() {
  const { draft } = kept;
  const listed = draft.groups.length ? draft.groups : store.cells;
  const shown = draft.pairs.length ? draft.pairs : listed.slice(1).map((name, index) => [listed[index], name]);
  const side = (index, end) =>
    select(`Difference ${index + 1}, ${end ? "second" : "first"} group`, shown[index][end], store.cells, (name) =>
      put("pairs", shown.with(index, shown[index].with(end, name))),
    );
  const row = (_, index) =>
    h(
      "div.line",
      side(index, 0),
      "−",
      side(index, 1),
      shown.length > 1 &&
        h(
          "button.quiet",
          { "aria-label": `Remove difference ${index + 1}`, onclick: () => put("pairs", shown.toSpliced(index, 1)) },
          "✕",
        ),
    );
  return [
    shown.map(row),
    store.cells.length > 2 &&
      h(
        "div",
        h("button.quiet", { onclick: () => put("pairs", [...shown, store.cells.slice(-2)]) }, "Add a difference"),
      ),
  ];
}

function intervalSettings(onkeydown) {
  const { draft } = kept;
  const groups = checkboxes("Groups (all, if none is ticked)", store.cells, draft.groups, (names) =>
    put("groups", names),
  );
  return h(
    "div.row.narrow-first",
    scratchField("Level, %", draft, "level", { onkeydown }),
    h("div.stack", draft.kind === "mean intervals" ? groups : pairs()),
  );
}

function origin() {
  const { draft } = kept;
  const ids = tested().map((item) => item.id);
  const fromFormula = !draft.kind.endsWith("intervals");
  const source = draft.statements.join(", ") || (fromFormula ? draft.basis : "results");
  return more(
    `Name and origin: ${draft.name}${source ? `, from ${source}` : ""}`,
    false,
    scratchField("Name", draft, "name"),
    ids.length + draft.statements.length > 0 &&
      checkboxes("It comes from the expectations", ids, draft.statements, (names) => put("statements", names)),
    fromFormula && [
      checkbox("It comes from the original's results, not its theory", draft.basis === "results", (on) =>
        put("basis", on ? "results" : null),
      ),
      checkbox("Also multiply in the original's Bayes factor", draft.with_original, (on) => put("with_original", on)),
    ],
  );
}

function readBack(reading, made) {
  const chance = reading.too_wide && view("chance", confirmed("design", "original", "sampling", "planning"), made);
  return h(
    "div.card.readback",
    formula(reading),
    inWords(reading, made),
    verdicts(reading, made, chance && !chance.busy && chance.value),
    grid().value?.groups && plot(reading, grid().value.groups, store.study.design.scale),
  );
}

export function composer() {
  const { draft } = kept;
  const made = choice();
  const empty = !draft.kind.endsWith("intervals") && !draft.formula.trim();
  const trial = empty ? {} : view("hypothesis", confirmed("design", "original"), made);
  const reading = trial.value;
  const ready = !!reading && !reading.problem && !trial.busy && !store.pending.length;
  const submit = () => ready && confirm(reading);
  const onkeydown = (event) => event.key === "Enter" && ready && !doubtful(reading) && submit();
  const label = `${kept.seen ? "Save" : "Add"} ${draft.name}${reading && !reading.problem && doubtful(reading) ? " all the same" : ""}`;
  return [
    switcher("Kind", draft.kind, KINDS, (kind) => put("kind", kind)),
    h(
      "div.candidates",
      draft.kind.endsWith("intervals") ? intervalSettings(onkeydown) : formulaSettings(onkeydown),
      h(
        "div",
        { "aria-live": "polite" },
        failure(trial),
        reading && (reading.problem ? notice("info", reading.problem) : readBack(reading, made)),
      ),
      origin(),
    ),
    failure(kept),
    h(
      "div.line",
      h("button.primary", { "aria-disabled": !ready, onclick: submit }, label),
      h("button", { onclick: close }, "Cancel"),
      h("span.spacer"),
      h("label.hint", { for: "scratch-support" }, "Desired support"),
      h(
        "div.short",
        scratch("Desired support", draft, "support", {
          id: "scratch-support",
          class: "number",
          placeholder: "BF",
          onkeydown,
        }),
      ),
    ),
  ];
}

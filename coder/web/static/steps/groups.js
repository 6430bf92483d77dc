// The design: the outcome, the factors and their levels.

import { h, redraw } from "../dom.js";
import { descriptiveOf, gathered, meanText, setHeading, valueMarks } from "../extracted.js";
import { checkbox, field, scratchField, toggled } from "../fields.js";
import { counted, LIST, RANGE } from "../formats.js";
import { paper, showPlace } from "../paper.js";
import { failure, removeButton, section } from "../parts.js";
import { change, edit, remembered, set, store } from "../store.js";

const SETS_OFFERED = 4;
const MOST_LEVELS = 8;
const CLOSED = { editing: null, name: "", levels: "", within: false, seen: null, error: "" };
const form = remembered("factor", CLOSED);

const design = () => store.study.design;

function saveFactors(factors, within, { seen = design().factors, also = [], done } = {}) {
  const changes = [
    change("study", ["design", "factors"], factors, seen),
    change("study", ["design", "within"], within),
  ];
  edit("study", [...changes, ...also], { about: "The factors", done });
}

function confirm() {
  const [name, levels] = [form.name.trim(), LIST.read(form.levels)];
  const entries = Object.entries(design().factors);
  const taken = name !== form.editing && name in design().factors;
  form.error = !name
    ? "Give the factor a name."
    : taken
      ? `There is a factor “${name}” already.`
      : !levels.length
        ? "Name its levels."
        : "";
  if (form.error) return redraw();
  const position = entries.findIndex(([old]) => old === form.editing);
  const factors = Object.fromEntries(entries.toSpliced(position < 0 ? entries.length : position, 1, [name, levels]));
  const within = toggled(toggled(design().within, form.editing, false), name, form.within);
  const done = (error) => (error ? Object.assign(form, { error: error.message, seen: null }) : open({}));
  saveFactors(factors, within, { seen: form.seen ?? design().factors, done });
}

function open(values) {
  Object.assign(form, CLOSED, values);
  redraw(() => document.getElementById("scratch-name")?.focus());
}

function factorRow([name, levels]) {
  const within = design().within.includes(name);
  const drop = () =>
    saveFactors(
      Object.fromEntries(Object.entries(design().factors).filter(([other]) => other !== name)),
      toggled(design().within, name, false),
    );
  const revise = () => open({ editing: name, name, levels: LIST.show(levels), within, seen: design().factors });
  return h(
    "div.card.line",
    h("div", h("b", name), `: ${levels.join(", ")}`),
    h("span.spacer"),
    h("span.tag", within ? "Within" : "Between"),
    h("button.quiet", { "aria-label": `Edit ${name}`, onclick: revise }, "Edit"),
    removeButton(name, drop),
  );
}

function factorForm() {
  const onkeydown = (event) => event.key === "Enter" && confirm();
  const first = !store.cells.length;
  return h(
    "div.card.editor",
    h(
      "div.row",
      scratchField(first || form.editing ? "Factor" : "Another factor", form, "name", {
        placeholder: first ? "condition" : "",
        onkeydown,
      }),
      scratchField("Its levels, separated by commas", form, "levels", {
        placeholder: first ? "high, low" : "",
        onkeydown,
      }),
    ),
    h(
      "div.line",
      checkbox("Everyone sees every level (within)", form.within, (on) => (form.within = on)),
      h("span.spacer"),
      form.editing && h("button.quiet", { onclick: () => open({}) }, "Cancel"),
      h("button", { onclick: confirm }, form.editing ? "Save the factor" : "Add the factor"),
    ),
    failure(form),
  );
}

/** The paper's labels without the words that they all share: "high" and "low" for "high load" and "low load". */
function levelNames({ items }) {
  const labels = items.map((item) => (item.group ?? "").split(/[`\s]+/).filter(Boolean));
  const own = labels.map((words) => words.filter((word) => !labels.every((other) => other.includes(word))));
  return (own.every((words) => words.length) ? own : labels).map((words) => words.join(" ").slice(0, 80));
}

function offer(found) {
  const names = levelNames(found);
  const use = () => {
    const descriptives = found.items.map((item, index) =>
      change("study", ["original", "descriptives", names[index]], descriptiveOf(item)),
    );
    saveFactors({ condition: names }, [], { also: descriptives });
    showPlace(
      found.page,
      found.items.flatMap((item) => item.boxes),
    );
  };
  return h(
    "div.card",
    setHeading(found),
    h(
      "div.line",
      h(
        "ul.plain",
        found.items.map((item, index) => h("li", h("b", names[index]), `: ${meanText(item)}`)),
      ),
      h("span.spacer"),
      h("button", { onclick: use }, "Use these"),
    ),
  );
}

function offers() {
  const distinct = (names) =>
    names.length > 1 && names.length <= MOST_LEVELS && names.every(Boolean) && new Set(names).size === names.length;
  const found = gathered(paper.descriptives)
    .filter((one) => distinct(levelNames(one)))
    .slice(0, SETS_OFFERED);
  return (
    found.length > 0 &&
    section(
      "Or take them from the paper",
      h("p.hint", "As separate groups of people. If everyone saw each, edit the factor afterwards."),
      found.map(offer),
    )
  );
}

export const groups = {
  name: "Groups",
  title: "What is compared?",
  lead: "Name the outcome and the groups that your replication will have.",
  done: () => store.cells.length > 0 && !!design().outcome,
  marks: () => valueMarks(paper.descriptives),
  panel: () => [
    h(
      "div.row.wide-first",
      field("Outcome", ["design", "outcome"], {
        placeholder: "Rated liking (higher is more)",
        hint: "Say what a higher score means.",
      }),
      field("Scale", ["design", "scale"], { format: RANGE, placeholder: "1 to 7", hint: "If it has ends." }),
    ),
    section("Factors", Object.entries(design().factors).map(factorRow), factorForm()),
    store.cells.length > 0
      ? section(
          counted(store.cells.length, "group"),
          h(
            "div.chips",
            store.cells.map((name) => h("span.tag.name", name)),
          ),
          checkbox("Give each group its own variance", design().unequal_variances, (on) =>
            set(["design", "unequal_variances"], on),
          ),
        )
      : offers(),
  ],
};

// The data plan's settings: columns, exclusions and recoding. `file` is what is known of the file's columns.

import { h, redraw } from "../../core/dom.js";
import { choiceField, field, input, labelled, remove, scratch, select } from "../../parts/fields.js";
import { LIST, mapping, NUMBER, RANGE, TEXT } from "../../core/formats.js";
import { failure } from "../../parts/problems.js";
import { more, removeButton, section } from "../../parts/pieces.js";
import { remembered } from "../../core/remembered.js";
import { append, cells, claim, set, store } from "../../core/store.js";

const UNITS = [
  ["people", "Exclude people"],
  ["trials", "Exclude trials"],
];
const IF_MISSING = [
  ["keep", "If missing: keep"],
  ["exclude", "If missing: exclude"],
  ["stop", "If missing: stop"],
];
const TRIALS = [
  ["", "There is one row"],
  ["mean", "Take their mean"],
  ["median", "Take their median"],
  ["sum", "Take their sum"],
];
const NO_RULE = { unit: "people", rule: "", reason: "", error: "" };
const NO_RECODING = { columns: "", to: "", labels: "", where: "", reason: "", error: "" };
const newRule = remembered("exclusion", NO_RULE);
const newRecoding = remembered("recoding", NO_RECODING);
let splitBy = "";

export const hasUnaddedRule = () => !!(newRule.rule.trim() || newRecoding.columns.trim());

const plan = () => store.study.data;
const column = (label, path, options) =>
  field(label, ["data", ...path], { list: "columns", spellcheck: "false", ...options });
const isSplit = () => typeof plan().outcome === "object" || !!splitBy;

/** The names under which the outcome has a column each. */
function splitLevels() {
  const given = typeof plan().outcome === "object" ? Object.keys(plan().outcome) : [];
  const choices = [claim().design.factors[splitBy], ...Object.values(claim().design.factors), cells()];
  return (
    (splitBy === "*" ? cells() : choices.find((levels) => levels && given.every((name) => levels.includes(name)))) ??
    given
  );
}

function outcome() {
  const { factors } = claim().design;
  const layouts = [
    ["", "One for all"],
    ...Object.keys(factors).map((name) => [name, `One for each ${name}`]),
    ...(Object.keys(factors).length > 1 ? [["*", "One for each group"]] : []),
  ];
  const layout = !isSplit()
    ? ""
    : splitBy || (Object.keys(factors).find((name) => factors[name] === splitLevels()) ?? "*");
  const choose = (value) => {
    splitBy = value;
    set(["data", "outcome"], null);
  };
  const chooser = labelled(
    "Outcome columns",
    "layout",
    select("Outcome columns", layout, layouts, choose, { id: "layout" }),
  );
  const hint = "A column, or a formula such as mean(Q1 to Q5).";
  if (!isSplit()) return h("div.row.wide-first", column("Outcome", ["outcome"], { hint }), chooser);
  return h(
    "div.row.wide-first",
    h(
      "div.stack",
      splitLevels().map((level) => column(`Outcome for ${level}`, ["outcome", level])),
      h("span.hint", hint),
    ),
    chooser,
  );
}

function factor([name, levels], file) {
  const source = plan().factors[name] ?? {};
  if (Object.keys(source.when ?? {}).length)
    return levels.map((level) => column(`${name} is ${level} when`, ["factors", name, "when", level]));
  const values =
    file.columns.find((one) => [one.name, file.names[one.name]].includes(source.column || name))?.values ?? [];
  const list = `values-${encodeURIComponent(name)}`;
  const code = (level) =>
    field(`${level} is written`, ["data", "factors", name, "levels", level], {
      format: LIST,
      list,
      placeholder: level,
    });
  return h(
    "div.card",
    h("div.thirds", column(`Column for ${name}`, ["factors", name, "column"], { placeholder: name }), levels.map(code)),
    values.length > 0 && h("span.hint", `The column holds: ${values.join(", ")}`),
    h(
      "datalist",
      { id: list },
      values.map((value) => h("option", { value })),
    ),
  );
}

export function columnSettings(file) {
  const inColumnNames = ([, levels]) => isSplit() && (levels === splitLevels() || splitLevels() === cells());
  const factors = Object.entries(claim().design.factors).filter(
    (entry) => entry[1].length > 1 && !inColumnNames(entry),
  );
  return section(
    "Columns",
    h(
      "datalist",
      { id: "columns" },
      Object.values(file.names).map((value) => h("option", { value })),
    ),
    outcome(),
    plan().group ? column("Column for the group", ["group"]) : factors.map((entry) => factor(entry, file)),
    h(
      "div.row",
      column("Participant", ["participant"], { format: LIST, placeholder: "A column, or: row" }),
      choiceField("A person's rows in one group", ["data", "trials"], TRIALS),
    ),
  );
}

function exclusion(rule, index) {
  const path = ["data", "exclude", index];
  const unit = rule.trials ? "trials" : "people";
  const turn = (other) => set(path, { ...rule, [unit]: null, [other]: rule[unit] });
  return h(
    "div.card",
    h(
      "div.line.rule",
      select(`Rule ${index + 1} leaves out`, unit, UNITS, turn),
      "if",
      h("div.grows", input(`Rule ${index + 1}`, [...path, unit], { class: "code" })),
      removeButton(`rule ${index + 1}`, () => remove(path, `rule ${index + 1}`)),
    ),
    h(
      "div.line.rule",
      h("div.grows", input(`Reason for rule ${index + 1}`, [...path, "reason"], { placeholder: "Reason" })),
      select(`If a value for rule ${index + 1} is missing`, rule.if_missing ?? "keep", IF_MISSING, (value) =>
        set([...path, "if_missing"], value),
      ),
    ),
  );
}

/** The form empties only when the server has taken the item. */
function adding(form, blank, path, item) {
  append(path, item, { done: (error) => Object.assign(form, error ? { error } : blank) });
}

export function exclusions(file) {
  const add = () =>
    newRule.rule.trim() &&
    adding(newRule, NO_RULE, ["data", "exclude"], {
      [newRule.unit]: newRule.rule.trim(),
      reason: newRule.reason.trim(),
    });
  const onkeydown = (event) => event.key === "Enter" && add();
  const hints = Object.keys(file.names).length ? { list: "columns" } : {};
  return section(
    "Exclusions, in this order",
    plan().exclude.map(exclusion),
    h(
      "div.card.editor",
      h(
        "div.line.rule",
        select("New rule leaves out", newRule.unit, UNITS, (unit) => (newRule.unit = unit)),
        "if",
        scratch("New rule", newRule, "rule", { class: "code", placeholder: "age < 18", onkeydown, ...hints }),
      ),
      h(
        "div.line",
        scratch("Reason for the new rule", newRule, "reason", { placeholder: "Reason", onkeydown }),
        h("button", { "aria-disabled": !newRule.rule.trim(), onclick: add }, "Add the rule"),
      ),
      failure(newRule),
      h(
        "span.hint",
        "Such as ",
        ['check != "blue"', "rt < 200 or rt > 3000", "mean(correct per person) < 60%", "StartDate < 2025-03-01"].map(
          (text, index) => [index > 0 && " · ", h("code", text)],
        ),
      ),
    ),
  );
}

function recodeCard(_, index) {
  const path = (name) => ["data", "recode", index, name];
  return h(
    "div.card",
    h(
      "div.row",
      field("Columns", path("columns")),
      field("Become", path("to"), { class: "code" }),
      removeButton(`recoding ${index + 1}`, () => remove(["data", "recode", index], `recoding ${index + 1}`)),
    ),
    h("div.row", field("Only where", path("where"), { class: "code" }), field("Reason", path("reason"))),
    field("Labels and their numbers", path("labels"), { format: mapping(NUMBER), rows: 2 }),
  );
}

function newRecodeCard() {
  const part = (label, name, attributes) =>
    labelled(
      label,
      `recode-${name}`,
      scratch(`New recoding: ${label}`, newRecoding, name, { id: `recode-${name}`, ...attributes }),
    );
  const add = () => {
    try {
      const { columns, to, where, reason, labels } = newRecoding;
      adding(newRecoding, NO_RECODING, ["data", "recode"], {
        columns,
        to,
        where,
        reason,
        labels: mapping(NUMBER).read(labels),
      });
    } catch (error) {
      newRecoding.error = error;
      redraw();
    }
  };
  return h(
    "div.card.editor",
    h(
      "div.row",
      part("Columns", "columns", { placeholder: "Q2, Q4" }),
      part("Become", "to", { class: "code", placeholder: "reverse(value, 1, 7)" }),
    ),
    h("div.row", part("Only where", "where", { class: "code" }), part("Reason", "reason")),
    part("Or labels and their numbers", "labels", { rows: 2, placeholder: "Disagree: 1\nAgree: 2" }),
    h("div", h("button", { onclick: add }, "Add the recoding")),
    failure(newRecoding),
  );
}

export function recoding() {
  return [
    more(
      "Reverse scoring, and labels to numbers",
      plan().recode.length,
      plan().recode.map(recodeCard),
      newRecodeCard(),
    ),
    more(
      "Sites, batches, covariates and more",
      false,
      h("div.row", column("Column for the site", ["site"]), column("Column for the batch", ["batch"])),
      h(
        "div.row",
        column("Covariates", ["covariates"], { format: LIST }),
        field("Codes for no answer", ["data", "missing_codes"], { format: LIST, placeholder: "-99" }),
      ),
      field("What columns can hold", ["data", "scales"], {
        format: mapping(RANGE),
        rows: 2,
        placeholder: "Q1 to Q9: 1 to 5",
      }),
      field("Computed columns", ["data", "compute"], {
        format: mapping(TEXT),
        rows: 2,
        placeholder: "accuracy: mean(correct per person)",
      }),
      claim().design.within.length > 0 &&
        field("Correlation within people, if the file holds only summaries", ["data", "correlation"], {
          format: NUMBER,
        }),
    ),
  ];
}

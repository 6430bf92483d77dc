// Changes to columns: reverse scoring, labels to numbers, and codes for no answer.

import { job } from "../../core/api.js";
import { h, redraw } from "../../core/dom.js";
import { LIST, mapping, NUMBER } from "../../core/formats.js";
import { remembered } from "../../core/remembered.js";
import { field, scratchField } from "../../parts/fields.js";
import { jobButton, more, switcher } from "../../parts/pieces.js";
import { failure } from "../../parts/problems.js";
import { listAt, saving } from "../../parts/settings.js";
import { shownColumn } from "./columns.js";
import { EXPRESSION, itemButtons } from "./rules.js";
import { inPlan } from "./scope.js";

const WAYS = {
  to: { name: "By a formula", label: "Become", class: "code", placeholder: "reverse(value, 1, 7)" },
  labels: {
    name: "Labels to numbers",
    label: "Labels and their numbers",
    format: mapping(NUMBER),
    rows: 3,
    placeholder: "Disagree: 1\nAgree: 2",
  },
  missing: { name: "Codes for no answer", label: "Count as no answer", format: LIST, placeholder: "Prefer not to say" },
};
const BLANK = { columns: "", to: "", labels: "", missing: "" };
const draft = remembered("recoding", { ...BLANK, way: "to" });

function card(recode, index) {
  const path = (...name) => inPlan("recode", index, ...name);
  const used = Object.entries(WAYS).filter(([way]) => Object.keys(recode[way] ?? "").length);
  return h(
    "div.card",
    h("div.row", field("Columns", path("columns"), { list: "columns" }), itemButtons(path(), `recoding ${index + 1}`)),
    used.map(([way, { label, format, rows }]) => field(label, path(way), { format, rows, class: WAYS[way].class })),
    h("div.row", field("Only where", path("where"), EXPRESSION), field("Reason", path("reason"))),
  );
}

const adding = job(async () => {
  const { way, columns } = draft;
  if (!columns.trim() || !draft[way].trim()) throw new Error("Name the columns, and say what changes.");
  const recode = { columns, [way]: WAYS[way].format?.read(draft[way]) ?? draft[way] };
  await saving(inPlan("recode", listAt(inPlan("recode")).length), "Added a recoding")(recode);
  Object.assign(draft, BLANK);
});

/** The labels that the first named column holds, so that nobody retypes them. */
function labelOffer() {
  const first = draft.columns.split(/,| to /)[0].trim();
  const values = shownColumn(first)?.values;
  const fill = () => redraw((draft.labels = values.map((label) => `${label}: `).join("\n")));
  return values?.length > 0 && h("button.quiet", { onclick: fill }, `List the labels of ${first}`);
}

export function recoding() {
  const { label, rows, placeholder } = WAYS[draft.way];
  const ways = Object.entries(WAYS).map(([way, { name }]) => [way, name]);
  return more(
    "Recode: reverse scoring, and labels to numbers",
    listAt(inPlan("recode")).length,
    listAt(inPlan("recode")).map(card),
    h(
      "div.card.editor",
      switcher("How to recode", draft.way, ways, (way) => redraw((draft.way = way))),
      h(
        "div.row",
        scratchField("Columns to recode", draft, "columns", { list: "columns", placeholder: "Q2, Q4 or Q1 to Q9" }),
        scratchField(label, draft, draft.way, { rows, placeholder, key: draft.way }),
      ),
      h(
        "div.line",
        jobButton("button", adding, "Add the recoding", "Add the recoding"),
        draft.way === "labels" && labelOffer(),
      ),
      failure(adding),
    ),
  );
}

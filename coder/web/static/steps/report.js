// The report, and a reason for each deviation from the registered plan.

import { forgetViews, job, request, view } from "../api.js";
import { documentPane } from "../documents.js";
import { h } from "../dom.js";
import { allSaved, field } from "../fields.js";
import { failure, jobButton, notice, section } from "../parts.js";
import { confirmed, store } from "../store.js";
import { differences } from "./register.js";

const PLAN = [
  "design",
  "original",
  "hypotheses",
  "comparisons",
  "sampling",
  "planning",
  "analysis",
  "data",
  "answers",
  "coding",
];

const reporting = job(async () => {
  await allSaved();
  const { revision } = store;
  await request("report", {});
  forgetViews("report");
  return revision;
});

function interim({ key }) {
  return h(
    "div.card",
    { key },
    h("p", "The desired support is not reached, so the plan is to collect another batch."),
    field("To end here instead, give your reason. The report then lists a deviation.", ["report", "reasons", key], { rows: 2 }),
  );
}

function deviations({ registered, deviations: found, interim: open }) {
  if (!registered) return notice("warn", "The plan is not registered, and the report will say so at the top.");
  if (!found.length) return !open && notice("good", "Nothing deviates from the registered plan.");
  const card = (one) =>
    h("div.card", { key: one.key }, differences(one), field("Why?", ["report", "reasons", one.key], { rows: 2 }));
  return section("Deviations from the registered plan", found.map(card));
}

function panel() {
  if (!store.study.data.files.length)
    return notice("info", "Come back when you have data. ", h("a", { href: "#data" }, "Go to Data"));
  const found = view("deviations", confirmed(...PLAN));
  return [
    failure(found),
    reporting.error !== found.error && failure(reporting),
    found.value ? deviations(found.value) : found.busy && h("p.hint", "Comparing with the registered plan…"),
    found.value?.interim && interim(found.value.interim),
  ];
}

function pane() {
  const files = view("report", null).value;
  const age = !reporting.value
    ? "Made earlier; it may be out of date"
    : reporting.value !== store.revision && "The study has changed since";
  const make =
    store.study.data.files.length > 0 &&
    jobButton("button.primary", reporting, "Make the report", "Analysing and rendering…");
  return documentPane(
    "Report",
    files,
    [files?.html && h("span.hint", age), make],
    h("p.hint", "The report will show here."),
  );
}

export const report = {
  name: "Report",
  title: "Report the replication",
  lead: "The report evaluates the registered plan on your data, and lists every deviation.",
  done: () => store.reported,
  enter: () => forgetViews("deviations", "report"),
  pane,
  panel,
};

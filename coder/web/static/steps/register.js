// The preregistration: its questions, a preview, and freezing or amending the plan.

import { forgetViews, job, request, view } from "../api.js";
import { documentPane, fileLinks } from "../documents.js";
import { focus, h, redraw } from "../dom.js";
import { allSaved, choiceField, field, fieldId, scratchField } from "../fields.js";
import { LIST } from "../formats.js";
import { failure, jobButton, more, notice } from "../parts.js";
import { poll, remembered, store } from "../store.js";
import { composing } from "./composer.js";
import { readings } from "./hypotheses.js";
import { doubtful } from "./reading.js";
import { hasUnaddedRule } from "./scoring.js";

const FORMS = [
  ["recipe", "Replication Recipe"],
  ["osf", "OSF"],
  ["aspredicted", "AsPredicted style"],
];
const STATUSES = [
  ["not collected", "No data are collected yet"],
  ["collected, not seen", "Collected, but nobody has seen them"],
  ["seen", "The data have been seen"],
];
const STEP_OF = { design: "#groups", hypotheses: "#hypotheses", sampling: "#sample" };
const amendment = remembered("amendment", { reason: "" });
let asking = false;

const standing = () => view("registration", store.revision);

const draft = job(async () => {
  await allSaved();
  return { revision: store.revision, files: await request("draft", {}) };
});

const registering = job(async () => {
  await allSaved();
  await request("register", { seen: store.revision, reason: standing().value.versions.length ? amendment.reason : "" });
  [amendment.reason, asking, bundle.value] = ["", false, null];
  forgetViews("registration", "deviations");
  poll();
  focus("title");
});

const bundle = job(async () => {
  await allSaved();
  return request("bundle", {});
});

function question({ name, text, required }) {
  const label = required ? text : `${text} (optional)`;
  return name === "data_status"
    ? choiceField(label, ["answers", name], STATUSES)
    : field(label, ["answers", name], { rows: 2 });
}

function gap([place, remedy]) {
  const path = place.split(" > ");
  const step = path.at(-1) === "support" ? "#sample" : STEP_OF[path[0]];
  return h(
    "li",
    step ? h("a", { href: step }, remedy) : h("button.link", { onclick: () => focus(fieldId(path)) }, remedy),
  );
}

export function differences({ what, registered, now }) {
  return [h("b", what), h("dl", h("dt", "Registered"), h("dd", registered), h("dt", "Now"), h("dd", now))];
}

function ask(on) {
  asking = on;
  focus(on ? "confirm" : "freeze");
  redraw(() => document.getElementById("confirm")?.scrollIntoView({ block: "nearest" }));
}

/** What is allowed in a registration, but is seldom meant. */
function lastDoubts() {
  const doubted = Object.entries(readings().value ?? {}).filter(([, reading]) => doubtful(reading));
  const doubt = (text, step) => notice("warn", `${text} `, h("a", { href: `#${step.toLowerCase()}` }, `Go to ${step}`));
  return [
    doubted.map(([name]) => doubt(`${name} has a warning.`, "Hypotheses")),
    composing() && doubt("A hypothesis that you were writing is not confirmed.", "Hypotheses"),
    hasUnaddedRule() && doubt("A rule that you typed is not added.", "Data"),
    !store.study.data.outcome && doubt("The plan does not say how raw data are scored.", "Data"),
  ];
}

function freezing({ versions, gaps, problem, changed, changes }) {
  const amending = versions.length > 0;
  if (problem) return notice("bad", problem);
  const missing = Object.entries(gaps).map(gap);
  if (missing.length) return notice("info", h("b", "Before you can register"), h("ul", missing));
  if (!changed) return null;
  const ready = !amending || !!amendment.reason.trim();
  return [
    amending && [
      notice(
        "warn",
        "The plan has changed since it was registered. Register an amendment, or the report will list the changes as deviations.",
      ),
      changes.map((one) => h("div.card", differences(one))),
      question(store.session.questions.find((one) => one.name === "data_status")),
      scratchField("Why do you amend it?", amendment, "reason", { rows: 2 }),
    ],
    asking && ready
      ? h(
          "div.card.editor",
          { id: "confirm", tabindex: -1 },
          h(
            "p",
            `Version ${versions.length + 1} will be frozen for good in this folder. A later change needs an amendment with a reason. Nothing is sent anywhere.`,
          ),
          lastDoubts(),
          h(
            "div.line",
            jobButton("button.primary", registering, "Freeze the plan", "Freezing…"),
            h("button", { onclick: () => ask(false) }, "Not yet"),
          ),
        )
      : h(
          "div",
          h(
            "button.primary",
            { id: "freeze", "aria-disabled": !ready, onclick: () => ready && ask(true) },
            amending ? "Register the amendment…" : "Register…",
          ),
        ),
    failure(registering),
  ];
}

function registered(versions) {
  const version = ({ version: number, date, reason, fingerprint, files }) =>
    notice(
      "good",
      h("div.line", h("b", `Version ${number}, registered ${date}`), h("span.spacer"), fileLinks(files)),
      reason && h("p", reason),
      h("p.hint", { title: fingerprint }, `Fingerprint ${fingerprint.slice(0, 16)}…`),
    );
  return [
    versions.map(version),
    h(
      "p",
      "Only a public registry's timestamp proves the date. Upload the bundle to one, such as OSF. It leaves out the paper and the data.",
    ),
    h(
      "div.line",
      jobButton("button", bundle, "Make the bundle", "Packing…"),
      bundle.value && h("a", { href: bundle.value.address }, `Download ${bundle.value.path}`),
    ),
    failure(bundle),
    field("The registration's address in the registry", ["report", "link"]),
  ];
}

/** An amendment asks anew whether data exist, so that question then stands beside its reason. */
function questions(amending) {
  const here = store.session.questions.filter((one) => one.name !== "data_status" || !amending);
  const asked = (required) => here.filter((one) => one.required === required).map(question);
  return [
    field("The title of your replication", ["title"]),
    h(
      "div.row.wide-first",
      field("Its authors", ["authors"], { format: LIST, placeholder: "First Author, Second Author" }),
      choiceField("Form", ["form"], FORMS),
    ),
    asked(true),
    more("Further questions that reviewers ask", false, asked(false)),
  ];
}

function panel() {
  const { value } = standing();
  const amending = value?.versions.length > 0;
  return [
    failure(standing()),
    amending && registered(value.versions),
    amending ? more("Your answers", false, questions(true)) : (value || standing().error) && h("div.stack", questions(false)),
    value && freezing(value),
  ];
}

function pane() {
  const { value } = standing();
  if (value?.changed === false)
    return documentPane(`Registered version ${value.versions.length}`, value.versions.at(-1).files);
  const stale = draft.value?.revision !== store.revision;
  const heading = [
    stale && draft.value && !draft.busy && h("span.hint", "Changed since this preview"),
    jobButton(stale ? "button.primary" : "button", draft, "Update the preview", "Rendering…"),
  ];
  return documentPane(
    "Draft",
    draft.value?.files,
    heading,
    failure(draft) || h("p.hint", draft.busy ? "Rendering the preview…" : "The preview will show here."),
  );
}

async function enter() {
  asking = false;
  forgetViews("registration");
  const { changed } = await request("registration").catch(() => ({}));
  if (changed && draft.value?.revision !== store.revision) draft.run();
}

export const register = {
  name: "Register",
  title: "Preregister the plan",
  lead: "Answer in your own words. The rest comes from the earlier steps.",
  done: () => store.registered,
  enter,
  pane,
  panel,
};

// The data files, and what the plan makes of them.

import { job, request } from "../../core/api.js";
import { h, redraw } from "../../core/dom.js";
import { brief, counted } from "../../core/formats.js";
import { append, confirmed, poll, store } from "../../core/store.js";
import { claimView, original, view } from "../../core/views.js";
import { input, remove } from "../../parts/fields.js";
import { more, notice, removeButton, section, table } from "../../parts/pieces.js";
import { failure, problemNotice } from "../../parts/problems.js";
import { trying } from "./pilot.js";
import { columnSettings, exclusions, recoding } from "./scoring.js";

const FILES = ["data", "files"];

const files = () => store.study.data.files ?? [];
const hasFile = () => !!trying.pilot || confirmed("data")[0].files.length > 0;
const firstRows = () =>
  hasFile() ? view("table", { basis: [confirmed("data")[0].files[0], store.stamp], body: trying }) : {};
const cells = () =>
  hasFile() ? claimView("cells", { basis: [confirmed("data", "claims"), store.stamp], body: trying }) : {};

function tryOn(path) {
  trying.pilot = path;
  redraw();
}

function use(path) {
  if (!files().some((file) => file.path === path)) append(FILES, { path }, { about: `Adding ${path}` });
  tryOn("");
}

const upload = job(async (file, pilot) => {
  const { path } = await request(`upload?${new URLSearchParams({ name: file.name, pilot })}`, file);
  poll();
  (pilot ? tryOn : use)(path);
});

function uploadButton(label, pilot, suffixes) {
  const id = pilot ? "pilot-file" : "data-file";
  const onchange = async ({ target }) => {
    if (target.files.length) await upload.run(target.files[0], pilot);
    target.value = "";
  };
  return [
    h("input", { id, type: "file", hidden: true, accept: suffixes.join(), onchange }),
    h("button", { "aria-disabled": !!upload.busy, onclick: () => document.getElementById(id).click() }, label),
  ];
}

function fileRow({ path }, index) {
  const setting = (label, name) =>
    h("div", input(`${label} of ${path}`, [...FILES, index, name], { placeholder: name === "sheet" ? label : null }));
  const own = /\.xlsx$/i.test(path) ? { Sheet: "sheet" } : {};
  return h(
    "div.line.file",
    { key: path },
    h("div.grows.clipped", { title: path }, h("b", path)),
    Object.entries({ ...own, Site: "site", Batch: "batch" }).map(([label, name]) => setting(label, name)),
    removeButton(`${path} from the study`, () => remove([...FILES, index], path)),
  );
}

function chooser() {
  const { paths = [], suffixes = [] } = view("tables").value ?? {};
  const others = paths.filter((path) => path !== trying.pilot && !files().some((file) => file.path === path));
  const other = (path) =>
    h(
      "div.line",
      h("span.grows.clipped", path),
      !path.startsWith("pilot/") &&
        h("button.quiet", { "aria-label": `Use ${path} as data`, onclick: () => use(path) }, "Use as data"),
      h("button.quiet", { "aria-label": `Try ${path} as a pilot`, onclick: () => tryOn(path) }, "Try as a pilot"),
    );
  return section(
    "Files",
    files().length > 0 &&
      h("div.line.file.hint", h("div.grows"), h("div", "Site"), h("div", "Batch"), h("span.gutter")),
    files().map(fileRow),
    trying.pilot &&
      notice(
        "info",
        `Trying the plan on ${trying.pilot}, which the report will not use. `,
        h("button.link", { onclick: () => tryOn("") }, "Stop"),
      ),
    h(
      "div.line",
      uploadButton("Add a data file…", false, suffixes),
      uploadButton("Try a pilot file…", true, suffixes),
      h("span.hint", { role: "status" }, upload.busy && "Copying…"),
    ),
    failure(upload),
    others.length > 0 &&
      more(`${counted(others.length, "other file")} in the study folder`, !hasFile(), others.map(other)),
  );
}

function flowTable({ flow, ranges, notes }) {
  const names = Object.keys(flow.at(-1).n);
  const step = ({ label, unit, removed, undecided, n }) => [
    [label, undecided > 0 && h("span.doubt", `! A missing value left ${undecided.toLocaleString("en")} undecided`)],
    removed ? (unit === "people" ? counted(removed, "person", "people") : counted(removed, "trial")) : "",
    ...names.map((name) => n[name] ?? ""),
  ];
  const range = ({ site, column, min, max, missing }) => [
    [column, site && ` (${site})`],
    min === null ? "" : brief(min),
    max === null ? "" : brief(max),
    missing,
  ];
  return [
    h(
      "div.card",
      table(["People in each group", "Removed", ...names], flow.map(step), { class: "numbers flow", id: "flow" }),
    ),
    notes.map((note) => notice("info", note)),
    ranges.length > 0 &&
      more(
        "Ranges and missing values",
        ranges.length < 5,
        h("div.card", table(["Column", "Lowest", "Highest", "Missing"], ranges.map(range), { class: "numbers" })),
      ),
  ];
}

function rowsTable({ path, count, rows, columns, names }) {
  const total = Object.keys(names).length;
  const body = rows.map((row, index) => [row, ...columns.map((column) => column.first[index])]);
  return [
    h(
      "div.line",
      h("h2", path),
      h(
        "span.hint",
        `${counted(count, "row")}, ${counted(total, "column")}${count > rows.length ? `; the first ${rows.length} rows are shown` : ""}`,
      ),
    ),
    h(
      "div.rows.scrolls",
      { tabindex: 0, role: "group", "aria-label": "First rows" },
      table(["Row", ...columns.map((column) => column.name)], body),
    ),
  ];
}

function wording(open) {
  const found = claimView("scoring");
  const step = ({ sentence, rule }) => h("li", sentence, rule && [" ", h("code", rule)]);
  if (found.error) return open && failure(found);
  return found.value?.length > 0 && more("As the preregistration will state it", open, h("ul", found.value.map(step)));
}

function counts() {
  const { value, error } = cells();
  return value ? flowTable(value) : error && problemNotice(error, { tone: "warn" });
}

function pane() {
  if (!hasFile()) {
    const text =
      "Before you have data, try the plan on a pilot or simulated file with the same columns, or type the columns' names. The preregistration then states how you score and whom you exclude.";
    return h("div.document", h("h2", "No file yet"), h("p.hint", text), wording(true));
  }
  const rows = firstRows();
  return h(
    "div.document",
    h(
      "div.line",
      h("h2", trying.pilot ? "Groups and exclusions, in the pilot file" : "Groups and exclusions"),
      h("span.hint", cells().busy && "Working…"),
    ),
    cells().value?.flow ? counts() : failure(rows) || counts(),
    wording(false),
    rows.value && rowsTable(rows.value),
  );
}

export const data = {
  name: "data",
  label: "Data",
  owns: ["data"],
  ofClaim: true,
  planned: true,
  title: "How do your data become scores?",
  lead: "Settle this before you register, and add the real file later. Data files are only read.",
  done: () => !!store.study.data.outcome || files().length > 0,
  pane,
  panel() {
    const { lacking } = original().value ?? {};
    if (lacking) return problemNotice(lacking, { tone: "info" });
    const file = firstRows().value ?? { names: {}, columns: [] };
    return [chooser(), columnSettings(file), exclusions(file), recoding()];
  },
};

// What is known of the data's columns, and whose part of the data plan is being edited.

import { h, redraw } from "../../core/dom.js";
import { claim, confirmed, inClaim, store } from "../../core/store.js";
import { claimView } from "../../core/views.js";
import { switcher } from "../../parts/pieces.js";
import { trying } from "./pilot.js";

const WITHOUT_A_COLUMN = ["person", "participant", "file", "row", "site", "batch"];
const scope = { own: false };

export const hasFile = () => !!trying.pilot || confirmed("data")[0].files.length > 0;

/** A view of the data, or of the pilot file that is being tried. */
export function ofData(name) {
  const [data, claims] = confirmed("data", "claims");
  const basis = [data, claims.map((one) => [one.data, one.design, one.model]), store.stamp];
  return hasFile() ? claimView(name, { basis, body: trying }) : {};
}

/** Each column's name, with the way in which an expression writes it. */
export const columnNames = () => ofData("previews").value?.names ?? {};

/** What the previews show of a column, by its plain or its written name. */
export function shownColumn(name) {
  const { files = [], shaped } = ofData("previews").value ?? {};
  const isMeant = (column) => [column.name, columnNames()[column.name]].includes(name);
  return [shaped, ...files].flatMap((one) => one?.columns ?? []).find(isMeant);
}

/** Whether the data have this column, or the plan computes it. */
export function isAvailable(name) {
  const names = [columnNames(), store.study.data.compute, claim().data?.compute].flatMap((each) =>
    Object.keys(each ?? {}),
  );
  return [...names, ...WITHOUT_A_COLUMN].some((other) => other.toLowerCase() === name.toLowerCase());
}

export const datalist = (id, values) =>
  h(
    "datalist",
    { id },
    values.map((value) => h("option", { value })),
  );

/** For inputs with the `list` "columns", which take expressions, and "column-names", which take plain names. */
export function columnLists() {
  const made = [store.study.data.compute, claim().data?.compute].flatMap((names) => Object.keys(names ?? {}));
  const lists = {
    columns: [...made, ...Object.values(columnNames())],
    "column-names": [...Object.keys(claim().design.factors), ...made, ...Object.keys(columnNames())],
  };
  return Object.entries(lists).map(([id, names]) => datalist(id, [...new Set(names)]));
}

export const isSet = (value) => (typeof value === "object" ? Object.keys(value ?? {}).length > 0 : !!value);

/** The settings that a claim can add to. One claim has no need to, but its file may. */
const OF_A_CLAIM = [
  "outcome",
  "group",
  "factors",
  "trials",
  "covariates",
  "steps",
  "aggregate",
  "recode",
  "compute",
  "scales",
  "exclude",
];
export const isShared = () => store.study.claims.length > 1 || OF_A_CLAIM.some((name) => isSet(claim().data?.[name]));
export const isOwn = () => scope.own && isShared();

/** A place in the study's data plan, or in what the open claim adds to it. */
export const inPlan = (...path) => (isOwn() ? inClaim("data", ...path) : ["data", ...path]);

/** `settings` are those of the step, so that a count can show what the other side holds. */
export function scopeChooser(...settings) {
  const count = (plan) => settings.flatMap((name) => Object.keys(plan?.[name] ?? {})).length;
  const options = [
    [false, `For every claim (${count(store.study.data)})`],
    [true, `Only for ${claim().name || "this claim"} (${count(claim().data)})`],
  ];
  return isShared() && switcher("Whose settings", isOwn(), options, (own) => redraw((scope.own = own)));
}

export function reveal(place) {
  scope.own = place[0] === "claims";
}

// Inputs that save themselves. What was typed stays until it is saved, with the reason beside it if it cannot be.

import { h, redraw } from "./dom.js";
import { TEXT } from "./formats.js";
import { at, change, edit, set, settled, store } from "./store.js";

const PAUSE_MS = 600;
const drafts = new Map();

export const fieldId = (path) => `field-${path.map(encodeURIComponent).join("/")}`;
export const refusedDrafts = () => [...drafts.values()].filter((draft) => draft.error && !draft.typing);

export function savingState() {
  const all = [...drafts.values()];
  if (all.some((draft) => draft.error) || (store.trouble && store.pending.length)) return "Not saved";
  return store.pending.length || all.some((draft) => draft.changed) ? "Saving…" : "Saved";
}

function save(id) {
  const draft = drafts.get(id);
  if (!draft?.changed) return;
  clearTimeout(draft.timer);
  draft.changed = false;
  const { file, path, text, seen } = draft;
  let value;
  try {
    value = draft.format.read(text);
  } catch (error) {
    draft.error = error;
    return redraw();
  }
  const done = (error) => {
    draft.saving -= 1;
    draft.error = error;
    if (error && draft.seen === value) draft.seen = seen;
    release(id);
  };
  draft.seen = value;
  draft.saving += 1;
  edit(file, [change(file, path, value, seen)], { about: `${draft.name}: “${text}”`, source: id, done });
}

function release(id) {
  const draft = drafts.get(id);
  if (draft && !(draft.typing || draft.changed || draft.saving || draft.error)) drafts.delete(id);
  redraw();
}

function finish(id) {
  if (!drafts.has(id)) return;
  drafts.get(id).typing = false;
  save(id);
  // The browser also reports a blur while the input is being removed.
  setTimeout(() => release(id));
}

export function saveTyping() {
  for (const id of drafts.keys()) save(id);
}

/** Wait until all that was typed is in the files, or throw. */
export async function allSaved() {
  saveTyping();
  await settled();
  const draft = [...drafts.values()].find((one) => one.error);
  if (draft) throw new Error(`First mend “${draft.name}”, which is not saved. ${draft.error.message}`);
}

export function discard(id) {
  clearTimeout(drafts.get(id)?.timer);
  drafts.delete(id);
  redraw();
}

/** Remove a list's item or a mapping's entry, with whatever was being typed into it or its neighbours. */
export function remove(path) {
  const within = fieldId(typeof path.at(-1) === "number" ? path.slice(0, -1) : path);
  for (const id of [...drafts.keys()]) if (`${id}/`.startsWith(`${within}/`)) discard(id);
  set(path, null);
}

function problem(id, draft, current) {
  const keepMine = () => {
    Object.assign(draft, { seen: current, changed: true, error: null });
    save(id);
  };
  return h(
    "span.problem",
    { id: `${id}-problem`, role: "alert" },
    draft.error.status === 409
      ? [
          `Not saved: another tab or an editor changed this to “${draft.format.show(current)}”. `,
          h("button.link", { onclick: keepMine }, "Keep mine"),
          " · ",
          h("button.link", { onclick: () => discard(id) }, "Take theirs"),
        ]
      : [`Not saved. ${draft.error.message} `, h("button.link", { onclick: () => discard(id) }, "Discard")],
  );
}

/** An input for the value at `path`, and its problem if it has one. `name` is what a screen reader calls it. */
export function input(name, path, { file = "study", format = TEXT, rows = 0, fallback = "", ...attributes } = {}) {
  const id = fieldId(path);
  const current = at(store[file], path) ?? null;
  const draft = drafts.get(id);
  const refused = draft?.error && (!draft.typing || draft.error.status === 409);
  const oninput = ({ target }) => {
    if (!drafts.has(id))
      drafts.set(id, { id, name, file, path, format, seen: current, saving: 0, step: location.hash });
    const typed = Object.assign(drafts.get(id), { text: target.value, typing: true, changed: true });
    clearTimeout(typed.timer);
    typed.timer = setTimeout(() => save(id), PAUSE_MS);
    redraw();
  };
  return [
    h(rows ? "textarea" : "input", {
      id,
      key: id,
      rows: rows || null,
      value: draft?.text ?? (format.show(current) || fallback),
      autocomplete: "off",
      "aria-label": name,
      "aria-invalid": refused ? true : null,
      "aria-describedby": refused ? `${id}-problem` : null,
      oninput,
      onblur: () => finish(id),
      onkeydown: (event) => event.key === "Enter" && !rows && finish(id),
      ...attributes,
    }),
    refused && problem(id, draft, current),
  ];
}

export function labelled(label, id, control, hint) {
  return h("div.field", h("label", { for: id }, label), control, hint && h("span.hint", hint));
}

export function field(label, path, { hint, ...options } = {}) {
  return labelled(label, fieldId(path), input(label, path, options), hint);
}

/** `options` are values, or [value, label] pairs. A value that is none of them is listed too. */
export function select(name, value, options, choose, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (!pairs.some(([known]) => known === (value ?? ""))) pairs.unshift([value ?? "", value || "Choose…"]);
  return h(
    "select",
    { "aria-label": name, value: value ?? "", onchange: ({ target }) => choose(target.value), ...attributes },
    pairs.map(([known, label]) => h("option", { value: known }, label)),
  );
}

export function choiceField(label, path, options, hint) {
  const id = fieldId(path);
  const choose = (value) => set(path, value || null, { about: label });
  return labelled(label, id, select(label, at(store.study, path), options, choose, { id }), hint);
}

export function checkbox(label, checked, choose, attributes = {}) {
  const onchange = ({ target }) => choose(target.checked);
  return h(
    "label.check",
    h("input", { type: "checkbox", checked: !!checked, onchange, ...attributes }),
    h("span", label),
  );
}

export const toggled = (list, item, on) => (on ? [...list, item] : list.filter((other) => other !== item));

/** A checkbox for each of `all`. The chosen ones keep the order of `all`. */
export function checkboxes(legend, all, chosen, choose) {
  const listed = [...new Set([...all, ...chosen])];
  const toggle = (name) => (on) => choose(listed.filter((one) => toggled(chosen, name, on).includes(one)));
  return h(
    "fieldset.checks",
    h("legend", legend),
    listed.map((name) => checkbox(name, chosen.includes(name), toggle(name))),
  );
}

/** An input for something that is kept only in this tab until a button confirms it. */
export function scratch(name, holder, key, { rows = 0, ...attributes } = {}) {
  const oninput = ({ target }) => {
    holder[key] = target.value;
    redraw();
  };
  const value = String(holder[key] ?? "");
  return h(rows ? "textarea" : "input", {
    "aria-label": name,
    autocomplete: "off",
    rows: rows || null,
    value,
    oninput,
    ...attributes,
  });
}

export function scratchField(label, holder, key, { hint, id = `scratch-${key}`, ...attributes } = {}) {
  return labelled(label, id, scratch(label, holder, key, { id, ...attributes }), hint);
}

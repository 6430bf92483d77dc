// Controls that are bound to a place in the study, and save themselves.

import { h, onEnter, redraw } from "../core/dom.js";
import { TEXT } from "../core/formats.js";
import { tell } from "../core/news.js";
import { fieldId } from "../core/route.js";
import { at, set, store } from "../core/store.js";
import { discard, finish, save, type, typed, uncommitted } from "../core/typing.js";

/** Remove a list's item or a mapping's entry, with whatever was being typed into it or its neighbours. */
export function remove(path, what) {
  const [holder, last] = [path.slice(0, -1), path.at(-1)];
  const inList = typeof last === "number";
  for (const id of [...typed.keys()]) if (`${id}/`.startsWith(`${fieldId(inList ? holder : path)}/`)) discard(id);
  const about = `Removed ${what}`;
  // The whole list goes, so that undoing puts the item back in its place.
  if (inList) set(holder, at(store.study, holder).toSpliced(last, 1), { about });
  else set(path, null, { about });
  tell(about);
}

function notSaved(id, draft, current) {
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
      : [`Not saved: ${draft.error.message} `, h("button.link", { onclick: () => discard(id) }, "Discard")],
  );
}

/**
 * An input for the value at `path`, and its problem if it has one. `name` is what a screen reader calls it.
 * `changesFor(value, seen)` replaces the plain change, for a value that takes others with it.
 */
export function input(name, path, options = {}) {
  const { file = "study", format = TEXT, rows = 0, fallback = "", changesFor, ...attributes } = options;
  const id = fieldId(path);
  const current = at(store[file], path) ?? null;
  const draft = typed.get(id);
  const refused = draft?.error && (!draft.typing || draft.error.status === 409);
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
      oninput: ({ target }) => type(id, { name, file, path, format, changesFor, seen: current }, target.value),
      onblur: () => finish(id),
      onkeydown: onEnter(() => !rows && finish(id)),
      ...attributes,
    }),
    refused && notSaved(id, draft, current),
  ];
}

/** An input whose text counts only once it is left, since `commit(text)` has the server change many settings. */
export function committed(name, id, value, commit, attributes = {}) {
  const draft = uncommitted.get(id);
  const oninput = ({ target }) => {
    uncommitted.set(id, { text: target.value });
    redraw();
  };
  const leave = async () => {
    const own = uncommitted.get(id);
    if (!own || own.sent) return;
    own.sent = true;
    try {
      if (own.text.trim() !== value) await commit(own.text.trim());
      if (uncommitted.get(id) === own) uncommitted.delete(id);
    } catch (error) {
      own.error = error;
    }
    redraw();
  };
  const drop = () => redraw(uncommitted.delete(id));
  return [
    h("input", {
      id,
      key: id,
      value: draft?.text ?? value,
      autocomplete: "off",
      "aria-label": name,
      "aria-invalid": draft?.error ? true : null,
      oninput,
      onblur: leave,
      onchange: leave,
      onkeydown: onEnter(leave),
      ...attributes,
    }),
    draft?.error &&
      h(
        "span.problem",
        { role: "alert" },
        `Not saved: ${draft.error.message} `,
        h("button.link", { onclick: drop }, "Discard"),
      ),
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

export function checkField(label, path) {
  return checkbox(label, at(store.study, path), (on) => set(path, on, { about: label }), { id: fieldId(path) });
}

export const toggled = (list, item, on) => (on ? [...list, item] : list.filter((other) => other !== item));

/** A checkbox for each of `all`. The chosen ones keep the order of `all`. */
export function checkboxes(legend, all, chosen, choose, attributes = {}) {
  const listed = [...new Set([...all, ...chosen])];
  const toggle = (name) => (on) => choose(listed.filter((one) => toggled(chosen, name, on).includes(one)));
  return h(
    "fieldset.checks",
    attributes,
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

// Controls that the settings' own schema describes, and controls for lists and mappings of names.

import { h } from "../core/dom.js";
import { LIST, NUMBER, RANGE, TEXT } from "../core/formats.js";
import { told } from "../core/operations.js";
import { fieldId } from "../core/route.js";
import { at, set, store } from "../core/store.js";
import { view } from "../core/views.js";
import { checkbox, committed, field, labelled, select } from "./fields.js";
import { removeButton } from "./pieces.js";

const FORMATS = { text: TEXT, number: NUMBER, range: RANGE, list: LIST };

/** A mapping's new row, until it has both its name and its value. */
const unfinished = new Map();

/** `{models, records, functions}`, or nothing while they load. A form has `help` and `settings`. */
export const forms = () => view("forms", { basis: [] }).value;

/** Text whose `backticks` mark code. */
export const helpText = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

/** A value may come as a function, so that it is read only once earlier changes are in. */
export const due = (value) => (typeof value === "function" ? value() : value);

/** Like `set`, for a control that shows a refusal itself. */
export const saving = (path, about) => (value) =>
  new Promise((resolve, reject) =>
    set(path, due(value), { about, done: (problem) => (problem ? reject(problem) : resolve()) }),
  );

/** An answer may put one value where the file will hold a list. */
export const listAt = (path) => [at(store.study, path) ?? []].flat();

export const swapped = (list, index, by) => list.with(index, list[index + by]).with(index + by, list[index]);

/** A chip for each name, and one to add another. `revise(fn)` saves `fn(the names by then)`. */
export function nameChips(label, id, names, revise, { hint, list = "column-names", add = "Add…" } = {}) {
  const without = (name) => (all) => all.filter((other) => other !== name);
  const chip = (name, index) => {
    const rename = (text) => revise(text ? (all) => all.map((one) => (one === name ? text : one)) : without(name));
    const [box, problem] = committed(`${label} ${index + 1}`, `${id}/${index}`, name, rename, { list });
    const drop = () => told(`Removing ${name}`, revise(without(name)));
    return [h("span.level", box, removeButton(name, drop)), problem];
  };
  const more = (text) => revise((all) => [...new Set([...all, text])]);
  const adder = committed(`${label}: add`, `${id}/new`, "", more, { list, placeholder: add });
  return labelled(label, `${id}/new`, h("div.chips.names", names.map(chip), h("span.level.new", adder)), hint);
}

export function namesField(label, path, { save = saving(path, label), ...options } = {}) {
  return nameChips(label, fieldId(path), listAt(path), (revised) => save(() => revised(listAt(path))), options);
}

/** A row for each entry, in order, and one to add another. With `optional`, a name may stand for its value. */
function mappingField(label, path, options = {}) {
  const { save = saving(path, label), format = TEXT, hint, examples = [], optional, link = "=", lists = [] } = options;
  const [id, entries] = [fieldId(path), () => Object.entries(at(store.study, path) ?? {})];
  const revise = async (revised) => {
    const all = revised(entries());
    if (new Set(all.map(([name]) => name)).size < all.length) throw new Error("That name is taken.");
    await save(() => Object.fromEntries(all.map(([name, value]) => [name, optional ? value || name : value])));
  };
  const line = (left, right, ...buttons) => [
    h("div.line.pair", left[0], h("span.hint", link), right[0], buttons),
    left[1],
    right[1],
  ];
  const row = ([name, value], index) => {
    const put = (entry) => revise((all) => all.map((old) => (old[0] === name ? entry(old) : old)));
    const rename = (text) => put(([, now]) => [text || name, now]);
    const retype = (text) => {
      if (!text && !optional) throw new Error("Give a value, or remove the row.");
      return put(() => [name, format.read(text) ?? ""]);
    };
    const drop = () =>
      told(
        label,
        revise((all) => all.toSpliced(index, 1)),
      );
    return line(
      committed(`${label}: name ${index + 1}`, `${id}/name-${index}`, name, rename, { list: lists[0] }),
      committed(`${label}: ${name}`, fieldId([...path, name]), format.show(value), retype, { list: lists[1] }),
      removeButton(name, drop),
    );
  };
  const draft = unfinished.get(id) ?? ["", ""];
  const part = (side, what) => {
    const commit = async (text) => {
      const [name, value] = unfinished.set(id, (unfinished.get(id) ?? ["", ""]).with(side, text)).get(id);
      if (!name || !value) return;
      await revise((all) => [...all, [name, format.read(value) ?? ""]]);
      unfinished.delete(id);
    };
    const attributes = { placeholder: examples[side], list: lists[side] };
    return committed(`${label}: new ${what}`, `${id}/new-${what}`, draft[side], commit, attributes);
  };
  const rows = [entries().map(row), line(part(0, "name"), part(1, "value"), h("span.gutter"))];
  return labelled(label, `${id}/new-name`, h("div.stack.pairs", rows), hint);
}

/**
 * The control for one setting of a form. `own` may give it another `label`, `help` and `options` (a label for each
 * value). `save(value)` takes the place of the plain change.
 */
export function setting(path, described, own = {}) {
  const { label, help, control, options, default: usual, save, ...attributes } = { ...described, ...own };
  const [id, hint, value] = [fieldId(path), help && helpText(help), at(store.study, path) ?? usual];
  const choose = (chosen) => (save ? told(label, save(chosen)) : set(path, chosen, { about: label }));
  if (control === "flag") return checkbox(hint, value, choose, { id });
  if (control === "list") return namesField(label, path, { hint, save, ...attributes });
  if (control === "mapping") return mappingField(label, path, { hint, save, ...attributes });
  if (control === "choice") {
    const pairs = Array.isArray(options) ? options : Object.entries(options);
    return labelled(
      label,
      id,
      select(label, value, pairs, (chosen) => choose(chosen || null), { id }),
      hint,
    );
  }
  const format = FORMATS[control];
  if (!save) return field(label, path, { hint, format, ...attributes });
  const commit = (text) => save(format.read(text) ?? "");
  return labelled(label, id, committed(label, id, format.show(value), commit, attributes), hint);
}

/** For the record at `path`: a function from a setting's name to its control, without the help. */
export function settingsOf(record, path) {
  const described = forms()?.records[record].settings;
  return (name, own) => described && setting([...path, name], described[name], { help: "", ...own });
}

// Text that is being typed into a field. It stays until it is saved, with the reason if it cannot be.

import { redraw } from "./dom.js";
import { shortened } from "./formats.js";
import { change, edit, settled } from "./store.js";

const PAUSE_MS = 600;
export const typed = new Map();

/** The same for inputs whose text counts only once they are left. */
export const uncommitted = new Map();

export const refusedTyping = () => [...typed.values()].filter((draft) => draft.error && !draft.typing);

export function save(id) {
  const draft = typed.get(id);
  if (!draft?.changed) return;
  clearTimeout(draft.timer);
  draft.changed = false;
  const { file, path, text, seen, source } = draft;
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
  const changes = draft.changesFor?.(value, seen) ?? [change(path, value, { file, seen })];
  edit(changes, { about: `${draft.name}: “${shortened(text, 200)}”`, source, done });
}

/** `field` has the `name`, `file`, `path`, `format`, the value `seen`, and optionally `changesFor(value, seen)`. */
export function type(id, field, text) {
  if (!typed.has(id)) typed.set(id, { ...field, id, source: `${id} ${Date.now()}`, saving: 0, address: location.hash });
  const draft = Object.assign(typed.get(id), { text, typing: true, changed: true });
  clearTimeout(draft.timer);
  draft.timer = setTimeout(() => save(id), PAUSE_MS);
  redraw();
}

function release(id) {
  const draft = typed.get(id);
  if (draft && !(draft.typing || draft.changed || draft.saving || draft.error)) typed.delete(id);
  redraw();
}

export function finish(id) {
  if (!typed.has(id)) return;
  typed.get(id).typing = false;
  save(id);
  // The browser also reports a blur while the input is being removed.
  setTimeout(() => release(id));
}

export function finishTyping() {
  for (const id of typed.keys()) finish(id);
}

/** Wait until all that was typed is in the files, or throw. */
export async function allSaved() {
  finishTyping();
  await settled();
  const draft = [...typed.values()].find((one) => one.error);
  if (draft) throw new Error(`First mend “${draft.name}”, which is not saved. ${draft.error.message}`);
}

export function discard(id) {
  clearTimeout(typed.get(id)?.timer);
  typed.delete(id);
  redraw();
}

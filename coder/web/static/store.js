// The study and this coder's decisions. An edit shows at once, and stays in the browser's storage until it is saved.

import { forgetViews, request } from "./api.js";
import { redraw } from "./dom.js";

const POLL_MS = 1500;
const REFUSED = [400, 409, 413, 500];

export const store = {
  session: null,
  study: null,
  coding: null,
  cells: [],
  main: false,
  revision: "",
  /** Edits that the server has not confirmed, oldest first. */
  pending: [],
  /** Why nothing can be saved at the moment. */
  trouble: "",
  /** Refused edits that no field on the page answers for. */
  refused: [],
};

let saved;
let storageKey;
let sending = false;
let answers = 0;
const listeners = new WeakMap();

export const at = (root, path) => path.reduce((node, step) => node?.[step], root);

function withValue(node, [step, ...rest], value) {
  if (step === undefined) return value;
  const child = withValue(node?.[step], rest, value);
  if (typeof step === "number") return (node ?? []).toSpliced(step, 1, ...(child === null ? [] : [child]));
  const copy = { ...node, [step]: child };
  if (child === null) delete copy[step];
  return copy;
}

function show() {
  Object.assign(store, saved);
  for (const { file, changes } of store.pending) {
    for (const change of changes) store[file] = withValue(store[file], change.path, change.new);
  }
  if (store.pending.length) localStorage.setItem(storageKey, JSON.stringify(store.pending));
  else localStorage.removeItem(storageKey);
  redraw();
}

/** A change from the value `seen` to `value`. A position alone does not identify a list's item, so it goes whole. */
export function change(file, path, value, seen = at(store[file], path) ?? null) {
  const depth = path.findIndex((step) => typeof step === "number") + 1;
  if (!depth || depth === path.length) return { path, old: seen, new: value };
  const [outer, inner] = [path.slice(0, depth), path.slice(depth)];
  const item = at(store[file], outer);
  return { path: outer, old: withValue(item, inner, seen), new: withValue(item, inner, value) };
}

/** Another tab may have given a statement's number to another sentence. */
function sameStatements(changes) {
  const ids = new Set(
    changes.filter(({ path }) => path.length > 1 && store.coding[path[0]]).map(({ path }) => path[0]),
  );
  return [...ids].map((id) => change("coding", [id, "quote"], store.coding[id].quote));
}

/** Save changes together. `done(error)` takes over from the banner in telling of a refusal. */
export function edit(file, changes, { about = "", source = null, done = null } = {}) {
  const entry = { file, changes: [...changes, ...(file === "coding" ? sameStatements(changes) : [])], about, source };
  if (done) listeners.set(entry, done);
  store.pending.push(entry);
  show();
  send();
}

export function set(path, value, options) {
  edit("study", [change("study", path, value)], options);
}

export function append(path, value, options) {
  set([...path, at(store.study, path)?.length ?? 0], value, options);
}

function refuse(entry, error) {
  // Later typing in the same field built on this edit.
  const later = entry.source && store.pending.find((other) => other.source === entry.source);
  if (later) later.changes[0].old = entry.changes[0].old;
  if (!listeners.has(entry)) store.refused.push({ about: entry.about, message: error.message });
}

function recovered() {
  if (store.trouble) forgetViews();
  store.trouble = "";
}

async function send() {
  if (sending) return;
  sending = true;
  while (store.pending.length) {
    const [entry] = store.pending;
    let refusal = null;
    try {
      saved = await request("edit", { file: entry.file, changes: entry.changes });
    } catch (error) {
      if (!REFUSED.includes(error.status)) {
        store.trouble = error.message;
        break;
      }
      refusal = error;
      saved = await request("state").catch(() => saved);
    }
    answers += 1;
    store.pending = store.pending.filter((other) => other !== entry);
    recovered();
    if (refusal) refuse(entry, refusal);
    show();
    listeners.get(entry)?.(refusal);
  }
  sending = false;
  redraw();
}

/** Resolves when every edit so far has been answered, for work that reads the files. */
export async function settled() {
  while (store.pending.length) {
    if (store.trouble) throw new Error(store.trouble);
    await new Promise((resume) => setTimeout(resume, 20));
  }
}

export async function poll() {
  if (store.pending.length) return send();
  const before = answers;
  try {
    const state = await request(`state?known=${saved.revision}`);
    adoptUnsaved((key) => !key.endsWith(location.pathname)); // from tabs of an earlier launch
    const news = Object.keys(state).some((name) => state[name] !== saved[name]);
    if (news && before === answers && !sending) saved = { ...saved, ...state };
    else if (!store.trouble) return;
    recovered();
  } catch (error) {
    store.trouble = error.message;
  }
  show();
}

/** Take over what other tabs could not save. The server ignores an edit that it already has. */
function adoptUnsaved(chosen) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`unsaved ${store.session.id} `) && chosen(key));
  for (const key of keys.sort()) {
    store.pending.push(...JSON.parse(localStorage.getItem(key)));
    localStorage.removeItem(key);
  }
  if (!keys.length) return;
  show();
  send();
}

/** A tab that cannot save lets go of what another has taken over, so that nothing is done twice. */
function letGo({ key, newValue }) {
  if (key !== storageKey || newValue !== null || !store.trouble) return;
  store.pending = [];
  redraw();
}

export async function openStudy() {
  [store.session, saved] = await Promise.all([request("session"), request("state")]);
  storageKey = `unsaved ${store.session.id} ${Date.now()} ${location.pathname}`;
  show();
  adoptUnsaved(() => true);
  addEventListener("storage", letGo);
  setInterval(poll, POLL_MS);
  addEventListener("focus", poll);
}

/** An object that outlives a reload of this tab. */
export function remembered(name, initial) {
  const key = `${location.pathname} ${name}`;
  const kept = { ...initial, ...JSON.parse(sessionStorage.getItem(key)) };
  addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(kept)));
  return kept;
}

/** Parts of the study as the server has confirmed them: the basis of a view that the server works out from them. */
export const confirmed = (...names) => names.map((name) => (name === "coding" ? saved.coding : saved.study[name]));

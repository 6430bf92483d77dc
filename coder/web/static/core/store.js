// The study and this coder's decisions. An edit shows at once, and stays in the browser's storage until it is saved.

import { request, server } from "./api.js";
import { redraw } from "./dom.js";
import { remembered } from "./remembered.js";

const POLL_MS = 1500;
const REFUSED = [400, 409, 413, 500];
const MOST_UNDONE = 300;

export const store = {
  session: null,
  /** With every claim under `claims`, and every default written out. */
  study: null,
  /** Statements by their kind and their place in the paper. */
  coding: null,
  /** For each claim: its groups, and its model's `{complete, reads, takes_means}`. */
  cells: [],
  models: [],
  main: false,
  revision: "",
  /** It changes with the study's other files. */
  stamp: "",
  /** Edits that the server has not confirmed, oldest first. */
  pending: [],
  /** Why nothing can be saved at the moment. */
  trouble: "",
  recoveries: 0,
  /** Refused edits that no field on the page answers for. */
  refused: [],
};

/** Edits that can be taken back, and those that were. */
export const past = remembered("past", { done: [], undone: [] });
export const opened = remembered("opened", { claim: 0 });

let saved;
let storageKey;
let sending = false;
let answers = 0;
const listeners = new WeakMap();

export const at = (root, path) => path.reduce((node, step) => node?.[step], root);
export const claimIndex = () => Math.min(opened.claim, (store.study.claims?.length ?? 1) - 1);
export const claim = () => store.study.claims[claimIndex()];
export const cells = () => store.cells[claimIndex()] ?? [];
/** A claim that is not saved yet counts as a new one. */
const traits = () => store.models[claimIndex()] ?? { reads: "scores", takes_means: true };
export const takesMeans = () => traits().takes_means;
export const readsRows = () => traits().reads !== "estimates";
export const inClaim = (...path) => ["claims", claimIndex(), ...path];

/** Parts of the study as the server has confirmed them. */
export const confirmed = (...names) => names.map((name) => saved.study[name]);

function withValue(node, [step, ...rest], value) {
  if (step === undefined) return value;
  const child = withValue(node?.[step], rest, value);
  if (typeof step === "number") return (node ?? []).toSpliced(step, 1, ...(child === null ? [] : [child]));
  const copy = { ...(typeof node === "object" ? node : {}), [step]: child };
  if (child === null) delete copy[step];
  return copy;
}

function show() {
  Object.assign(store, saved);
  for (const { file, path, new: value } of store.pending.flatMap((entry) => entry.changes)) {
    store[file] = withValue(store[file], path, value);
  }
  if (store.pending.length) localStorage.setItem(storageKey, JSON.stringify(store.pending));
  else localStorage.removeItem(storageKey);
  redraw();
}

/** A change from the value `seen` to `value`. A position alone does not identify a list's item, so it goes whole. */
export function change(path, value, { file = "study", seen = at(store[file], path) ?? null } = {}) {
  const depth = path.findIndex((step, index) => typeof step === "number" && path[index - 1] !== "claims") + 1;
  if (!depth || depth === path.length) return { file, path, old: seen, new: value };
  const [outer, inner] = [path.slice(0, depth), path.slice(depth)];
  const item = at(store[file], outer);
  return { file, path: outer, old: withValue(item, inner, seen), new: withValue(item, inner, value) };
}

/** Another tab may have removed a claim, so an edit also says which claim it meant. */
function sameClaims(changes) {
  const within = changes.filter(({ file, path }) => file === "study" && path[0] === "claims" && path.length > 2);
  if (within.some(({ path }) => path[2] === "name")) return [];
  const named = (index) => change(["claims", index, "name"], store.study.claims[index]?.name ?? "");
  return [...new Set(within.map(({ path }) => path[1]))].map(named);
}

/** Edits with one `source`, such as the pauses while typing a sentence, are taken back as one. */
function remember(changes, about, source = null) {
  const step = { changes, about, source, address: location.hash, claim: claimIndex() };
  past.done = [...past.done.slice(-MOST_UNDONE), step];
  past.undone = [];
  return step;
}

function submit(changes, about, source, done) {
  const entry = { changes, about, source };
  listeners.set(entry, done);
  store.pending.push(entry);
  show();
  send();
}

/** Save changes together. `done(problem)` takes over from the banner in telling of a refusal. */
export function edit(changes, { about = "The last change", source = null, done = null } = {}) {
  const all = [...changes, ...sameClaims(changes)];
  const step = remember(all, about, source);
  submit(all, about, source, (problem, entry) => {
    if (problem) past.done = past.done.filter((other) => other !== step);
    (done ?? tellRefusal)(problem, entry);
  });
}

export const set = (path, value, options) => edit([change(path, value)], options);
export const append = (path, value, options) => set([...path, at(store.study, path)?.length ?? 0], value, options);

/** Take back the last step of `past.done`, or make the last of `past.undone` again. Returns that step. */
export function reverse(from, to) {
  const last = past[from].at(-1);
  if (!last) return null;
  const start = last.source ? past[from].findLastIndex((step) => step.source !== last.source) + 1 : -1;
  const forwards = past[from].splice(start).flatMap((step) => step.changes);
  const changes = forwards.toReversed().map((one) => ({ ...one, old: one.new, new: one.old }));
  const step = { ...last, changes, source: null };
  past[to].push(step);
  submit(changes, `Taking back: ${last.about}`, null, (problem, entry) => {
    if (problem) past[to] = past[to].filter((other) => other !== step);
    tellRefusal(problem, entry);
  });
  return step;
}

/** Take over what an operation of the server has changed. */
export function took({ state, changes }, about) {
  saved = state;
  answers += 1;
  if (changes.length) remember(changes, about);
  show();
}

function tellRefusal(problem, { about, changes }) {
  if (problem) store.refused.push({ about, problem, changes });
}

function recovered() {
  if (store.trouble) store.recoveries += 1;
  store.trouble = "";
}

async function send() {
  if (sending) return;
  sending = true;
  while (store.pending.length) {
    const [entry] = store.pending;
    let refusal = null;
    try {
      saved = await request("edit", { changes: entry.changes });
    } catch (problem) {
      if (!REFUSED.includes(problem.status)) {
        store.trouble = problem.message;
        break;
      }
      refusal = problem;
      saved = await request("state").catch(() => saved);
    }
    answers += 1;
    store.pending = store.pending.filter((other) => other !== entry);
    recovered();
    // Later typing in the same field built on this edit.
    const later = refusal && entry.source && store.pending.find((other) => other.source === entry.source);
    if (later) later.changes[0].old = entry.changes[0].old;
    show();
    (listeners.get(entry) ?? tellRefusal)(refusal, entry);
  }
  sending = false;
  redraw();
}

/** Resolves when every edit so far has been answered, for work that reads the files. */
export async function settled() {
  while (store.pending.length) {
    if (store.trouble) throw new Error(store.trouble);
    await new Promise((resume) => setTimeout(resume, 10));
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
  } catch (problem) {
    store.trouble = problem.message;
  }
  show();
}

/** Take over what other tabs could not save. The server ignores an edit that it already has. */
function adoptUnsaved(chosen) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`unsaved ${store.session.id} `) && chosen(key));
  for (const key of keys.sort()) {
    store.pending.push(...JSON.parse(localStorage.getItem(key) ?? "[]"));
    localStorage.removeItem(key);
  }
  if (!keys.length) return;
  show();
  send();
}

/** A tab that cannot save lets go of what another has taken over, so that nothing is done twice. */
function letGo({ key, oldValue, newValue }) {
  if (key !== storageKey || newValue !== null || !store.trouble) return;
  store.pending = store.pending.slice(JSON.parse(oldValue).length);
  redraw();
}

export async function openStudy() {
  [store.session, saved] = await Promise.all([request("session"), request("state")]);
  const { id, command } = store.session;
  server.howToStart = `Run “${command}” again, and go on in the tab that it opens.`;
  storageKey = `unsaved ${id} ${Date.now()} ${Math.random()} ${location.pathname}`;
  show();
  adoptUnsaved(() => true);
  addEventListener("storage", letGo);
  setInterval(poll, POLL_MS);
  addEventListener("focus", poll);
}

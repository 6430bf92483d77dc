// What is not saved, and what has just been done.

import { h, redraw } from "../core/dom.js";
import { counted } from "../core/formats.js";
import { dismissNews, news } from "../core/news.js";
import { operations } from "../core/operations.js";
import { go, goTo } from "../core/route.js";
import { at, edit, store } from "../core/store.js";
import { discard, refusedTyping, typed, uncommitted } from "../core/typing.js";
import { notice } from "../parts/pieces.js";
import { offerButtons, placeLink } from "../parts/problems.js";
import { redo, undo } from "./undoing.js";

export function savingState() {
  const all = [...typed.values()];
  if ([...uncommitted.values()].some((draft) => !draft.sent)) return "Typing…";
  if (all.some((draft) => draft.error) || (store.trouble && store.pending.length)) return "Not saved";
  return store.pending.length || operations.running || all.some((draft) => draft.changed) ? "Saving…" : "Saved";
}

const isAppended = ({ path, old }) => old === null && typeof path.at(-1) === "number";
const isPlain = (one) => [one.old, one.new].every((value) => value === null || typeof value !== "object");

/** The change as it would be made now. One that only names its claim stays as it is. */
function renewed(one) {
  if (one.old === one.new) return one;
  const holder = one.path.slice(0, -1);
  if (isAppended(one)) return { ...one, path: [...holder, at(store[one.file], holder)?.length ?? 0] };
  return { ...one, old: at(store[one.file], one.path) ?? null };
}

function refusal(refused) {
  const { about, problem, changes } = refused;
  const dismiss = () => redraw((store.refused = store.refused.filter((other) => other !== refused)));
  const insist = () => {
    dismiss();
    edit(changes.map(renewed), { about });
  };
  const canInsist = problem.status === 409 && changes?.every((one) => isAppended(one) || isPlain(one));
  return notice(
    "bad",
    h("b", `Not saved: ${about}`),
    h("p", problem.message),
    offerButtons(problem.offers),
    h(
      "div.line",
      canInsist && h("button.link", { onclick: insist }, "Keep mine"),
      placeLink(problem.place),
      h("button.link", { onclick: dismiss }, "Dismiss"),
    ),
  );
}

function unsavedText({ id, name, text, file, path, address }) {
  return notice(
    "warn",
    `${name}: “${text}” is not saved. `,
    h("button.link", { onclick: () => (file === "study" ? goTo(path) : go(address.slice(1))) }, "Mend it"),
    " · ",
    h("button.link", { onclick: () => discard(id) }, "Discard"),
  );
}

function newsLine({ text, notes, undone }) {
  return h(
    "div.news",
    h(
      "div.grows",
      h("p", text),
      notes.map((note) => h("p.note", note)),
    ),
    h("button.link", { onclick: undone ? redo : undo }, undone ? "Redo" : "Undo"),
    h("button.link", { "aria-label": "Dismiss", onclick: dismissNews }, "✕"),
  );
}

export function banners() {
  const count = store.pending.length;
  const kept = count ? `This browser keeps ${counted(count, "change")} until saving works again.` : "";
  return h(
    "div.banners",
    store.trouble && notice("bad", `${store.trouble} ${kept}`),
    store.refused.map(refusal),
    refusedTyping()
      .filter((draft) => draft.address !== location.hash)
      .map(unsavedText),
    h("div", { role: "status" }, news() && newsLine(news())),
  );
}

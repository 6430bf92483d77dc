// The keys that work on every step, and their list.

import { h } from "../core/dom.js";
import { allSteps, current, go } from "../core/route.js";
import { pickNeighbour } from "../paper/viewer.js";
import { redo, undo } from "./undoing.js";

const SHORTCUTS = [
  ["A", "Accept the sentence, or add it"],
  ["R", "Reject it"],
  ["U", "Undo the last change (also Ctrl+Z)"],
  ["Shift+U", "Redo it"],
  ["← →", "Previous or next claim or statement (also K and J)"],
  [", .", "Previous or next sentence of the paper"],
  ["C", "Correct the sentence's text"],
  ["N", "Write a note"],
  ["1 to 9", "Link or unlink a suggested test"],
  ["/", "Search; Enter goes to the next match"],
  ["Esc", "Leave a text box, so that keys work again"],
  ["[ ]", "Previous or next step"],
];

/** For a step with a list to go through. */
export function browsingKeys(by) {
  const [forth, back] = [() => by(1), () => by(-1)];
  return { j: forth, k: back, arrowright: forth, arrowleft: back };
}

export const showKeys = () => document.getElementById("keys").showModal();

function move(by) {
  const step = allSteps()[allSteps().indexOf(current()) + by];
  if (step) go(step.name);
}

const EVERYWHERE = {
  "/": () => document.getElementById("search").select(),
  "?": showKeys,
  "[": () => move(-1),
  "]": () => move(1),
  ",": () => pickNeighbour(-1),
  ".": () => pickNeighbour(1),
};

function actionFor({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = key.toLowerCase();
  if (name === (ctrlKey || metaKey ? "z" : "u") && !altKey) return shiftKey ? redo : undo;
  // Many keyboards need AltGr, or Option on a Mac, for the brackets.
  const typesABracket = altKey && "[]".includes(key);
  const modified = (ctrlKey || metaKey || altKey) && !typesABracket;
  return modified ? null : (current().keys?.[name] ?? EVERYWHERE[key]);
}

export function onKey(event) {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing && event.key === "Escape") document.getElementById("title").focus({ preventScroll: true });
  const choosing = event.target.matches("[type=radio]") && event.key.startsWith("Arrow");
  const action = !typing && !choosing && !document.querySelector("dialog[open]") && actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down moves on, but never decides.
  if (!event.repeat || /^(Arrow.*|[,.jk])$/.test(event.key)) action();
}

export function shortcuts() {
  return h(
    "dialog",
    { id: "keys", "aria-label": "Keyboard shortcuts" },
    h("h2", "Keyboard shortcuts"),
    h(
      "dl",
      SHORTCUTS.map(([keys, does]) => [h("dt", h("kbd", keys)), h("dd", does)]),
    ),
    h("button", { onclick: () => document.getElementById("keys").close() }, "Close"),
  );
}

// The frame of the page: the steps, the keys, and what is not saved.

import { drawWith, focus, h, patch, redraw } from "./dom.js";
import { discard, refusedDrafts, saveTyping, savingState } from "./fields.js";
import { counted } from "./formats.js";
import { cursor, openPaper, paperPane, pickNeighbour } from "./paper.js";
import { key, notice } from "./parts.js";
import { agreement } from "./steps/agreement.js";
import { data } from "./steps/data.js";
import { deciding } from "./steps/deciding.js";
import { evidence } from "./steps/evidence.js";
import { groups } from "./steps/groups.js";
import { hypotheses } from "./steps/hypotheses.js";
import { links } from "./steps/links.js";
import { means } from "./steps/means.js";
import { register } from "./steps/register.js";
import { report } from "./steps/report.js";
import { sample } from "./steps/sample.js";
import { study } from "./steps/study.js";
import { openStudy, store } from "./store.js";

// A step has a name, a title, a lead and panel(); and optionally done(), enter(), picked(), marks(), pane() and keys.
const statements = [deciding("expectation"), deciding("test")];
const MAIN_STEPS = [study, ...statements, links, groups, means, evidence, hypotheses, sample, data, register, report];
const SHORTCUTS = [
  ["A", "Accept the sentence, or add it"],
  ["R", "Reject it"],
  ["U", "Undo"],
  ["← →", "Previous or next statement (also K and J)"],
  [", .", "Previous or next sentence of the paper"],
  ["C", "Correct the sentence's text"],
  ["N", "Write a note"],
  ["1 to 9", "Link or unlink a suggested test"],
  ["/", "Search; Enter goes to the next match"],
  ["Esc", "Leave a text box, so that keys work again"],
  ["[ ]", "Previous or next step"],
];

const root = document.getElementById("app");
const address = (step) => `#${step.name.toLowerCase()}`;
const route = () => (store.main ? MAIN_STEPS : [...statements, agreement]);
const current = () => [...route(), agreement].find((step) => address(step) === location.hash) ?? route()[0];
const neighbour = (by) => route().includes(current()) && route()[route().indexOf(current()) + by];
const showKeys = () => document.getElementById("keys").showModal();

function go(step) {
  if (!step) return;
  history.pushState(null, "", address(step));
  enter();
}

function enter() {
  Object.assign(cursor, { sentence: null, clicked: null, spot: [] });
  cursor.picked = (sentence) => current().picked?.(sentence);
  current().enter?.();
  document.title = `${current().name} · ${store.session.folder} · repcoder`;
  focus("title");
}

function stepLink(step, label = step.name) {
  const done = step.done?.();
  const onclick = (event) => {
    event.preventDefault();
    go(step);
  };
  return h(
    "a",
    { href: address(step), "aria-current": step === current() ? "step" : null, class: done ? "done" : "", onclick },
    step.done && h("span.tick", { role: "img", "aria-label": done ? "done:" : "to do:" }, done ? "✓" : ""),
    label,
  );
}

function header() {
  return h(
    "header",
    h(
      "nav",
      { "aria-label": "Steps" },
      route().map((step) => stepLink(step)),
    ),
    h("span.spacer"),
    store.main ? stepLink(agreement, "Second coder") : h("span.hint", `Coding independently as ${store.session.coder}`),
    h("span.saved", { id: "saved", class: savingState() === "Not saved" ? "unsaved" : "" }, savingState()),
    h("button.quiet", { "aria-label": "Keyboard shortcuts", title: "Keyboard shortcuts", onclick: showKeys }, "?"),
  );
}

function banners() {
  const kept =
    store.pending.length && `This browser keeps ${counted(store.pending.length, "change")} until saving works again.`;
  const dismiss = (refusal) => () => {
    store.refused = store.refused.filter((other) => other !== refusal);
    redraw();
  };
  const elsewhere = refusedDrafts().filter((draft) => draft.step !== location.hash);
  return h(
    "div.banners",
    store.trouble && notice("bad", `${store.trouble} ${kept || ""}`),
    store.refused.map((refusal) =>
      notice(
        "bad",
        refusal.about && h("b", `${refusal.about}. `),
        `${refusal.message} `,
        h("button.link", { onclick: dismiss(refusal) }, "Dismiss"),
      ),
    ),
    elsewhere.map((draft) =>
      notice(
        "warn",
        `${draft.name}: “${draft.text}” is not saved. `,
        h("a", { href: draft.step || "#" }, "Mend it"),
        " · ",
        h("button.link", { onclick: () => discard(draft.id) }, "Discard"),
      ),
    ),
  );
}

function panel(step) {
  const [back, next] = [neighbour(-1), neighbour(1)];
  return h(
    "main",
    { key: step.name },
    h("div.body", h("div", h("h1", { id: "title", tabindex: -1 }, step.title), h("p.lead", step.lead)), step.panel()),
    (back || next) &&
      h(
        "footer",
        back && h("button", { onclick: () => go(back) }, `Back: ${back.name}`),
        h("span.spacer"),
        next &&
          h(
            "button",
            { class: step.done?.() ? "primary" : "", onclick: () => go(next) },
            `Next: ${next.name}`,
            key("]"),
          ),
      ),
  );
}

function shortcuts() {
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

function draw() {
  const step = current();
  const pane = step.pane?.();
  const left = h("div.left", paperPane(step.marks?.() ?? [], !!pane), pane && h("div.pane", { key: step.name }, pane));
  patch(root, [header(), h("div.columns", left, panel(step)), banners(), shortcuts()]);
}

const EVERYWHERE = {
  "/": () => document.getElementById("search").select(),
  "?": showKeys,
  "[": () => go(neighbour(-1)),
  "]": () => go(neighbour(1)),
  ",": () => pickNeighbour(-1),
  ".": () => pickNeighbour(1),
};

function onKey(event) {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing && event.key === "Escape") document.getElementById("title").focus({ preventScroll: true });
  // Many keyboards need AltGr, or Option on a Mac, for the brackets.
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !(event.altKey && "[]".includes(event.key));
  if (typing || modified || document.getElementById("keys").open) return;
  const action = current().keys?.[event.key.toLowerCase()] ?? EVERYWHERE[event.key];
  if (!action) return;
  event.preventDefault();
  // A key that is held down moves on, but never decides.
  if (!event.repeat || /^(Arrow.*|[,.jk])$/.test(event.key)) action();
}

try {
  await Promise.all([openPaper(), openStudy()]);
  drawWith(draw);
  enter();
  addEventListener("hashchange", enter);
  addEventListener("keydown", onKey);
  addEventListener("pagehide", saveTyping);
  addEventListener("beforeunload", (event) => refusedDrafts().length && event.preventDefault());
} catch (error) {
  patch(root, [h("div.opening", notice("bad", error.message), h("p", "Reload this page when that is mended."))]);
}

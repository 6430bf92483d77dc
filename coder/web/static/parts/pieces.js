// Small pieces that several steps use.

import { h } from "../core/dom.js";

const SIGNS = { good: "✓", warn: "!", bad: "✕", info: "i" };

/** Every tone has its own sign, so that colour is never the only signal. */
export function notice(tone, ...content) {
  const sign = h("span.sign", { "aria-hidden": true }, SIGNS[tone]);
  return h("div.notice", { class: tone, role: tone === "bad" ? "alert" : null }, sign, h("div", ...content));
}

export const key = (name) => h("kbd", { "aria-hidden": true }, name);

export const bullets = (texts, selector = "ul") =>
  h(
    selector,
    texts.map((text) => h("li", text)),
  );

/** The buttons under a notice. Each answer is `[label, onclick]`. */
export function answerButtons(...answers) {
  return h(
    "div.chips.answers",
    answers.map(([label, onclick]) => h("button.answer", { onclick }, label)),
  );
}

/** Whether the original's figures give a reported test. */
export function checkNotice({ agrees, circular, message }) {
  const confirms = agrees && !circular;
  return notice(agrees === false ? "warn" : confirms ? "good" : "info", message);
}

export function section(title, ...content) {
  return h("section", { "aria-label": title }, h("h2", title), ...content);
}

export function more(title, open, ...content) {
  return h("details", { open: !!open }, h("summary", title), h("div.stack", ...content));
}

export function table(head, rows, attributes = {}) {
  return h(
    "div.scrolls",
    h(
      "table",
      attributes,
      h(
        "thead",
        h(
          "tr",
          head.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        rows.map(([first, ...rest]) =>
          h(
            "tr",
            h("th", { scope: "row" }, first),
            rest.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );
}

/** It stays focusable while it works, so that a keyboard user keeps their place. */
export function jobButton(selector, work, label, busyLabel, ...given) {
  return h(
    selector,
    { "aria-disabled": !!work.busy, onclick: () => work.run(...given) },
    work.busy ? busyLabel : label,
  );
}

/** A button that shows only a sign, and that may be clicked many times in a row. */
export function toolButton(label, sign, onclick, attributes = {}) {
  return h("button.quiet.repeats", { "aria-label": label, title: label, onclick, ...attributes }, sign);
}

export function removeButton(what, onclick) {
  return h("button.quiet", { "aria-label": `Remove ${what}`, title: `Remove ${what}`, onclick }, "✕");
}

/** A dead end that names the way on. */
export const detour = (text, name, label, tone = "info") =>
  notice(tone, `${text} `, h("a", { href: `#${name}` }, `Go to ${label}`));

export function progress(text) {
  return h("div.progress", { role: "status" }, h("span.spinner", { "aria-hidden": true }), text);
}

/** Buttons of which one is pressed. `options` maps each value to its label, or lists such pairs. */
export function switcher(name, value, options, choose) {
  const entries = Array.isArray(options) ? options : Object.entries(options);
  const button = ([option, label]) =>
    h("button", { "aria-pressed": option === value, onclick: () => choose(option) }, label);
  return h("div.switcher", { role: "group", "aria-label": name }, entries.map(button));
}

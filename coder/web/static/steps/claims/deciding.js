// Accepting and rejecting sentences. The same step serves expectations and test reports.

import { focus, h, redraw, scrollToNearest } from "../../core/dom.js";
import { shortened } from "../../core/formats.js";
import { fieldId } from "../../core/route.js";
import { edit, past as history } from "../../core/store.js";
import { browsingKeys } from "../../frame/keys.js";
import { undo } from "../../frame/undoing.js";
import * as statements from "../../paper/statements.js";
import { cursor, pageButton, paper } from "../../paper/viewer.js";
import { input } from "../../parts/fields.js";
import { key, switcher } from "../../parts/pieces.js";

const { inReadingOrder: order, isListed, items, stateOf, undecided, verdict, wording } = statements;
const TEXTS = {
  expectation: {
    name: "expectations",
    label: "Expectations",
    next: "tests",
    title: "Does it state an expectation?",
    lead: "Accept what the authors predicted or drew from theory. Click any other sentence in the paper to add it.",
  },
  test: {
    name: "tests",
    label: "Tests",
    next: "links",
    title: "Does it report a test?",
    lead: "Accept what says how a prediction was tested, or what came out. Click any other sentence to add it.",
  },
};
const FILTERS = { all: "All", undecided: "To decide", accept: "Accepted", reject: "Rejected" };

const same = (a, b) => !!a && a.key === b?.key;

export function decidingStep(kind) {
  let [selected, correcting, filter] = [null, false, "all"];

  const current = () => selected && statements.itemOf(selected);

  function select(item) {
    [selected, correcting] = [item?.key ?? null, false];
    if (item) statements.show(item);
    else cursor.sentence = null;
    scrollToNearest(".past [aria-current]");
  }

  function move(by) {
    const [list, from] = [items(kind), current()];
    const index = list.findIndex((item) => same(item, from));
    const beyond = (item) => !from || by * order(item, from) > 0;
    const next = index >= 0 ? list[index + by] : by > 0 ? list.find(beyond) : list.findLast(beyond);
    if (next) select(next);
  }

  function decide(decision) {
    const item = current();
    if (!item || (decision === "reject" && !isListed(item))) return;
    edit(statements.deciding(item, decision), {
      about: `${statements.STATES[decision].word} “${shortened(item.quote, 60)}”`,
    });
    // After adding a sentence or revising a decision, the reader keeps their place.
    const left = undecided(kind);
    select(item.rule && !verdict(item) ? (left.find((other) => order(other, item) > 0) ?? left[0]) : item);
  }

  function write(name) {
    if (!current()) return;
    correcting = name === "corrected";
    focus(fieldId([selected, name]));
  }

  function card(item) {
    const { heading, study } = paper.sentences[item.sentence] ?? {};
    const listed = isListed(item);
    const origin = item.rule ? `Flagged by the rule “${item.rule}”` : listed ? "Added by you" : "Not flagged";
    const editor = { file: "coding", rows: 4, fallback: item.quote, class: "quote" };
    return h(
      "div.card.statement",
      h(
        "div.line",
        h(
          "span.state",
          { class: listed ? stateOf(item).look : "" },
          listed
            ? `${stateOf(item).sign} ${stateOf(item).word}${item.settled ? " after discussion" : ""}`
            : "Not in your list",
        ),
        h("span.hint.clipped", [item.label, study && `Study ${study}`, heading].filter(Boolean).join(" · ")),
        h("span.spacer"),
        pageButton(item.page, () => statements.show(item)),
      ),
      correcting
        ? input("Corrected text", [item.key, "corrected"], editor)
        : h("blockquote.quote", { id: "quote", tabindex: 0, "aria-live": "polite" }, wording(item)),
      h(
        "div.line",
        h("span.hint.clipped", origin, item.corrected && " · text corrected"),
        h("span.spacer"),
        correcting
          ? h("button.quiet", { onclick: () => select(item) }, "Done")
          : h("button.quiet", { onclick: () => write("corrected") }, "Correct the text", key("C")),
      ),
      input("Note", [item.key, "note"], { file: "coding", placeholder: "Note (N)" }),
    );
  }

  function finished() {
    const [all, kept] = [items(kind).length, statements.accepted(kind).length];
    const left = undecided(kind).length;
    return h(
      "div.card.statement.finished",
      { role: "status" },
      h(
        "b",
        left ? "No sentence is selected." : all ? `All decided: ${kept} of ${all} accepted.` : "Nothing was flagged.",
      ),
      h("p", "Flags can miss a sentence. Skim the paper, and click any sentence to add it."),
    );
  }

  function controls(item) {
    const button = (selector, label, name, enabled, onclick) =>
      h(selector, { "aria-disabled": !enabled, "aria-keyshortcuts": name, onclick }, label, key(name));
    const listed = item && isListed(item);
    return h(
      "div.controls",
      button("button.accept", item && !listed ? "Add" : "Accept", "A", item, () => decide("accept")),
      button("button.reject", "Reject", "R", listed, () => decide("reject")),
      button("button.repeats", "Undo", "U", history.done.length, undo),
      h(
        "button.repeats",
        { "aria-label": "Previous statement", title: "Previous statement", onclick: () => move(-1) },
        "←",
      ),
      h("button.repeats", { "aria-label": "Next statement", title: "Next statement", onclick: () => move(1) }, "→"),
    );
  }

  function past(chosen) {
    const list = items(kind);
    const decided = list.length - undecided(kind).length;
    const row = (item) =>
      h(
        "button.entry",
        { "aria-current": same(item, chosen) || null, tabindex: -1, onclick: () => select(item) },
        h(
          "span.state",
          { class: stateOf(item).look, role: "img", "aria-label": stateOf(item).word },
          stateOf(item).sign,
        ),
        h("span.clipped", wording(item)),
        h("span.hint", item.note && "note · ", `p. ${item.page}`),
      );
    const choose = (value) => {
      filter = value;
      redraw();
    };
    return [
      h(
        "div.line",
        switcher("Show", filter, FILTERS, choose),
        h("span.spacer"),
        h("span.hint", { id: "progress" }, `${decided} of ${list.length} decided`),
      ),
      h(
        "div.past",
        { role: "group", "aria-label": "Statements" },
        list.filter((item) => ["all", verdict(item) ?? "undecided"].includes(filter)).map(row),
      ),
    ];
  }

  return {
    ...TEXTS[kind],
    aside: true,
    undone: (changes) =>
      select(statements.itemOf(changes.find(({ path }) => path[0].startsWith(`${kind} `))?.path[0] ?? selected ?? "")),
    done: () => !undecided(kind).length && items(kind).length > 0,
    enter: () => select(undecided(kind)[0]),
    picked: (sentence) => select(statements.itemAt(kind, sentence)),
    marks: () => statements.marksOf(items(kind)),
    panel() {
      const item = current();
      return [item ? card(item) : finished(), controls(item), past(item)];
    },
    keys: {
      a: () => decide("accept"),
      r: () => decide("reject"),
      c: () => write("corrected"),
      n: () => write("note"),
      ...browsingKeys(move),
    },
  };
}

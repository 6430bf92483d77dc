// Accepting and rejecting sentences. The same step serves expectations and test reports.

import { focus, h, redraw } from "../dom.js";
import { fieldId, input } from "../fields.js";
import { shortened } from "../formats.js";
import { cursor, pageButton, paper } from "../paper.js";
import { key, switcher } from "../parts.js";
import * as statements from "../statements.js";
import { edit } from "../store.js";

const { items, stateOf, undecided, verdict, wording } = statements;
const TEXTS = {
  expectation: {
    name: "Expectations",
    title: "Does it state an expectation?",
    lead: "Accept what the authors predicted or drew from theory. Click any other sentence in the paper to add it.",
  },
  test: {
    name: "Tests",
    title: "Does it report a test?",
    lead: "Accept what says how a prediction was tested, or what came out. Click any other sentence to add it.",
  },
};
const FILTERS = { all: "All", undecided: "To decide", accept: "Accepted", reject: "Rejected" };

const same = (a, b) => !!a && !!b && (a.id && b.id ? a.id === b.id : a.sentence !== null && a.sentence === b.sentence);
const order = (a, b) => a.page - b.page || a.sentence - b.sentence;

export function deciding(kind) {
  let [selected, correcting, filter] = [null, false, "all"];

  function current() {
    if (!selected) return null;
    const entry = statements.allItems(kind).find((item) => item.id && item.id === selected.id);
    return entry ?? (selected.sentence === null ? null : statements.itemAt(kind, selected.sentence));
  }

  function select(item) {
    [selected, correcting] = [item ?? null, false];
    if (item) statements.show(item);
    else cursor.sentence = null;
    redraw(() => document.querySelector(".past [aria-current]")?.scrollIntoView({ block: "nearest" }));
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
    if (!item || (decision === "reject" && !item.id && !item.rule)) return;
    const [id, changes] = statements.entryFor(item, { [item.settled ? "settled" : "decision"]: decision });
    statements.record(
      kind,
      id,
      changes,
      `${decision === "accept" ? "Accepting" : "Rejecting"} “${shortened(item.quote, 60)}”`,
    );
    // After adding a sentence or revising a decision, the reader keeps their place.
    const left = undecided(kind);
    select(item.rule && !verdict(item) ? (left.find((other) => order(other, item) > 0) ?? left[0]) : { ...item, id });
  }

  function undo() {
    const item = statements.undo(kind);
    if (item) select(item);
  }

  /** Notes and corrections belong to an entry, which a sentence may not have yet. */
  function write(name) {
    const item = current();
    if (!item) return;
    const [id, changes] = statements.entryFor(item, {});
    if (changes.length) edit("coding", changes);
    [selected, correcting] = [{ ...item, id }, name === "corrected"];
    focus(fieldId([id, name]));
  }

  function card(item) {
    const { heading, study } = paper.sentences[item.sentence] ?? {};
    const listed = item.id || item.rule;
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
        h("span.hint.clipped", [item.id, study && `Study ${study}`, heading].filter(Boolean).join(" · ")),
        h("span.spacer"),
        pageButton(item.page, () => statements.show(item)),
      ),
      correcting && item.id
        ? input("Corrected text", [item.id, "corrected"], editor)
        : h("blockquote.quote", { id: "quote", tabindex: 0, "aria-live": "polite" }, wording(item)),
      h(
        "div.line",
        h("span.hint.clipped", origin, item.corrected && " · text corrected"),
        h("span.spacer"),
        correcting
          ? h("button.quiet", { onclick: () => select(item) }, "Done")
          : h("button.quiet", { onclick: () => write("corrected") }, "Correct the text", key("C")),
      ),
      item.id
        ? input("Note", [item.id, "note"], { file: "coding", placeholder: "Note (N)" })
        : h("button.blank", { onclick: () => write("note") }, "Note (N)"),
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
    const listed = item && (item.id || item.rule);
    return h(
      "div.controls",
      button("button.accept", item && !listed ? "Add" : "Accept", "A", item, () => decide("accept")),
      button("button.reject", "Reject", "R", listed, () => decide("reject")),
      button("button", "Undo", "U", statements.canUndo(kind), undo),
      h("button", { "aria-label": "Previous statement", title: "Previous statement", onclick: () => move(-1) }, "←"),
      h("button", { "aria-label": "Next statement", title: "Next statement", onclick: () => move(1) }, "→"),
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
      u: undo,
      c: () => write("corrected"),
      n: () => write("note"),
      j: () => move(1),
      k: () => move(-1),
      arrowright: () => move(1),
      arrowleft: () => move(-1),
    },
  };
}

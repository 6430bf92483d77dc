// Which reports test which expectation. An expectation without one drops out.

import { view } from "../api.js";
import { checkbox, toggled } from "../fields.js";
import { h, redraw } from "../dom.js";
import { counted } from "../formats.js";
import { cursor, pageButton } from "../paper.js";
import { failure, key, notice } from "../parts.js";
import * as statements from "../statements.js";
import { change, confirmed, store } from "../store.js";

const { accepted, show, testsOf, verdict, wording } = statements;
const SUGGESTED = 3;
const shown = new Map();
let selectedId = null;

const current = () => accepted("expectation").find((item) => item.id === selectedId) ?? accepted("expectation")[0];

function select(item) {
  [selectedId, cursor.clicked] = [item?.id, null];
  if (item) show(item);
  redraw(() => document.querySelector(".past [aria-current]")?.scrollIntoView({ block: "nearest" }));
}

function move(by) {
  const list = accepted("expectation");
  select(list[list.indexOf(current()) + by] ?? current());
}

/** Linking a report also accepts it. */
function link(report, on) {
  const expectation = current();
  if (!expectation || !report) return;
  const confirms = on && verdict(report) !== "accept";
  const [id, changes] = statements.entryFor(
    report,
    confirms ? { [report.settled ? "settled" : "decision"]: "accept" } : {},
  );
  changes.push(
    change("coding", [expectation.id, "tested_by"], toggled(toggled(expectation.tested_by ?? [], id, false), id, on)),
  );
  statements.record("links", expectation.id, changes, `Linking ${expectation.id} and ${id}`);
  show(report);
}

const isLinked = (report) => testsOf(current() ?? {}).some((item) => item.id === report?.id);
const toggle = (report) => link(report, !isLinked(report));

const clickedReport = () => cursor.clicked !== null && statements.itemAt("test", cursor.clicked);
const suggestions = () => view("links", confirmed("coding", "original"));

/** Best first. Once shown, the order stands, so that no number comes to mean another report. */
function candidates() {
  const id = current()?.id;
  const { value, busy } = suggestions();
  if (!shown.has(id) && (busy || store.pending.length)) return null;
  const scores = new Map(value?.[id] ?? []);
  const open = statements
    .allItems("test")
    .filter((item) => verdict(item) !== "reject" && (scores.has(item.id) || verdict(item) || isLinked(item)))
    .map((item) => ({ ...item, score: scores.get(item.id) ?? 0 }))
    .sort((a, b) => b.score - a.score);
  const order = [...new Set([...(shown.get(id) ?? []), ...open.map((item) => item.id)])];
  shown.set(id, order);
  return open.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
}

function candidate(report, index) {
  const suggested = index < SUGGESTED && report.score > 0;
  return h(
    "div.candidate",
    { key: report.id, class: isLinked(report) ? "linked" : "" },
    checkbox(h("span.quote", wording(report)), isLinked(report), (on) => link(report, on)),
    h(
      "div.aside",
      pageButton(report.page, () => show(report)),
      index < 9 && key(index + 1),
      suggested && h("span.tag", "Suggested"),
    ),
  );
}

function overview(chosen) {
  const row = (item) => {
    const count = testsOf(item).length;
    return h(
      "button.entry",
      { "aria-current": item === chosen || null, class: count ? "" : "dropped", onclick: () => select(item) },
      h("b", item.id),
      h("span.clipped", wording(item)),
      h(
        "span.state",
        { class: count ? "accepted" : "rejected" },
        count ? `✓ ${counted(count, "test")}` : "Untested: drops out",
      ),
    );
  };
  return h("div.past.few", { role: "group", "aria-label": "Expectations" }, accepted("expectation").map(row));
}

function undo() {
  const item = statements.undo("links");
  if (item) select(item);
}

function panel() {
  const expectation = current();
  if (!expectation)
    return notice("info", "No expectation is accepted yet. ", h("a", { href: "#expectations" }, "Go to Expectations"));
  const reports = candidates();
  const clicked = clickedReport();
  return [
    overview(expectation),
    h(
      "div.card.line",
      h("blockquote.quote", wording(expectation)),
      pageButton(expectation.page, () => show(expectation)),
    ),
    h(
      "div.line",
      h("h2", `Which reports test ${expectation.id}?`),
      h("span.spacer"),
      clicked &&
        h(
          "button.quiet",
          { onclick: () => toggle(clicked) },
          `${isLinked(clicked) ? "Unlink" : "Link"} the selected sentence`,
          key("A"),
        ),
      h("button.quiet", { "aria-disabled": !statements.canUndo("links"), onclick: undo }, "Undo", key("U")),
    ),
    failure(suggestions()),
    h(
      "div.candidates",
      { key: expectation.id },
      reports ? reports.map(candidate) : h("p.hint", "Looking for matching reports…"),
      reports && h("p.hint", "Not in this list? Click the sentence in the paper."),
    ),
  ];
}

export const links = {
  name: "Links",
  title: "Was each expectation tested?",
  lead: "Tick the reports that test it, on the same outcome. Only tested expectations become hypotheses.",
  done: () => statements.tested().length > 0,
  enter() {
    shown.clear();
    select(current());
  },
  marks: () => (current() ? statements.marksOf([current(), ...testsOf(current())]) : []),
  panel,
  keys: {
    ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => toggle(candidates()?.[digit - 1])])),
    a: () => toggle(clickedReport()),
    u: undo,
    j: () => move(1),
    k: () => move(-1),
    arrowright: () => move(1),
    arrowleft: () => move(-1),
  },
};

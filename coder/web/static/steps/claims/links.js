// Which reports test which expectation. An expectation without one drops out.

import { h, scrollToNearest } from "../../core/dom.js";
import { counted, shortened } from "../../core/formats.js";
import { change, edit, store } from "../../core/store.js";
import { view } from "../../core/views.js";
import { browsingKeys } from "../../frame/keys.js";
import * as statements from "../../paper/statements.js";
import { cursor, pageButton } from "../../paper/viewer.js";
import { checkbox } from "../../parts/fields.js";
import { detour, key } from "../../parts/pieces.js";
import { failure } from "../../parts/problems.js";

const { accepted, show, testsOf, verdict, wording } = statements;
const SUGGESTED = 3;
const shown = new Map();
let selected = null;

const current = () => accepted("expectation").find((item) => item.key === selected) ?? accepted("expectation")[0];

function select(item) {
  [selected, cursor.clicked] = [item?.key, null];
  if (item) show(item);
  scrollToNearest(".past [aria-current]");
}

function move(by) {
  const list = accepted("expectation");
  select(list[list.findIndex((item) => item.key === current().key) + by] ?? current());
}

/** Linking a report also accepts it. */
function link(report, on) {
  const expectation = current();
  if (!expectation || !report) return;
  const accepts = on && (verdict(report) !== "accept" || !statements.inStudy(report.study));
  const linking = change([expectation.key, "tested_by", report.key], on || null, { file: "coding" });
  edit([...(accepts ? statements.deciding(report, "accept") : []), linking], {
    about: `${on ? "Linked" : "Unlinked"} “${shortened(report.quote, 60)}”`,
  });
  show(report);
}

const isLinked = (report) => testsOf(current() ?? {}).some((item) => item.key === report?.key);
const toggle = (report) => link(report, !isLinked(report));
const suggestions = () => view("links");

/** The sentence that is outlined in the paper. The expectation itself counts only if the reader chose it there. */
function outlinedReport() {
  const isOwn = cursor.sentence === current()?.sentence && cursor.clicked !== cursor.sentence;
  return cursor.sentence !== null && !isOwn && statements.itemAt("test", cursor.sentence);
}

/** Best first. Once shown, the order stands, so that no number comes to mean another report. */
function candidates() {
  const own = current()?.key;
  const { value, busy } = suggestions();
  if (!shown.has(own) && (busy || store.pending.length)) return null;
  const scores = new Map(value?.[own] ?? []);
  const open = statements
    .items("test")
    .filter((item) => verdict(item) !== "reject")
    .map((item) => ({ ...item, score: scores.get(item.key) ?? 0 }))
    .sort((a, b) => isLinked(b) - isLinked(a) || b.score - a.score);
  const order = [...new Set([...(shown.get(own) ?? []), ...open.map((item) => item.key)])];
  shown.set(own, order);
  return open.sort((a, b) => order.indexOf(a.key) - order.indexOf(b.key));
}

function candidate(report, index) {
  const suggested = index < SUGGESTED && report.score > 0;
  return h(
    "div.candidate",
    { key: report.key, class: isLinked(report) ? "linked" : "" },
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
      { "aria-current": item.key === chosen.key || null, class: count ? "" : "dropped", onclick: () => select(item) },
      h("b", item.label),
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

function panel() {
  const expectation = current();
  if (!expectation) return detour("No expectation is accepted yet.", "expectations", "Expectations");
  const reports = candidates();
  const outlined = outlinedReport();
  return [
    overview(expectation),
    h(
      "div.card.line",
      h("blockquote.quote", wording(expectation)),
      pageButton(expectation.page, () => show(expectation)),
    ),
    h(
      "div.line",
      h("h2", "Which reports test it?"),
      h("span.spacer"),
      outlined &&
        h(
          "button.quiet",
          { onclick: () => toggle(outlined) },
          `${isLinked(outlined) ? "Unlink" : "Link"} the outlined sentence`,
          key("A"),
        ),
    ),
    failure(suggestions()),
    h(
      "div.candidates",
      { key: expectation.key },
      reports ? reports.map(candidate) : h("p.hint", "Looking for matching reports…"),
      reports && h("p.hint", "Not in this list? Click the sentence in the paper."),
    ),
  ];
}

export const links = {
  name: "links",
  label: "Links",
  aside: true,
  next: "design",
  undone: ([{ path }]) => select(accepted("expectation").find((item) => item.key === path[0]) ?? current()),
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
    a: () => toggle(outlinedReport()),
    ...browsingKeys(move),
  },
};

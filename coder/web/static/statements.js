// The sentences to decide on: those in this coder's file, and flagged ones that are not in it yet.

import { folded, paper, showSentence } from "./paper.js";
import { at, change, edit, remembered, store } from "./store.js";

const MOST_UNDONE = 200;
export const STATES = {
  accept: { look: "accepted", sign: "✓", word: "Accepted" },
  reject: { look: "rejected", sign: "✕", word: "Rejected" },
  undecided: { look: "undecided", sign: "?", word: "To decide" },
};

export const verdict = (item) => item.settled ?? item.decision;
export const stateOf = (item) => STATES[verdict(item) ?? "undecided"];
export const wording = (item) => item.corrected || item.quote;
export const inStudy = (study) => !study || ["", study.toLowerCase()].includes(chosenStudy());
export const chosenStudy = () => (store.study.original.study ?? "").toLowerCase();
export const show = (item) => showSentence(item.sentence, item.page);

const places = new Map();

/** Where a quotation stands. One that was typed, or read by another release, is placed by its words. */
export function locate({ page, quote }) {
  const name = `${page} ${quote}`;
  if (!places.has(name)) {
    const onPage = [...paper.sentences.keys()].filter((index) => paper.sentences[index].page === page);
    const exact = onPage.find((index) => folded(paper.sentences[index].text) === folded(quote));
    const words = quote
      .split(/\s+/)
      .map(folded)
      .filter((word) => word.length > 2);
    const share = (index) =>
      words.filter((word) => folded(paper.sentences[index].text).includes(word)).length / words.length;
    const sentence =
      exact ?? onPage.filter((index) => share(index) >= 0.7).sort((a, b) => share(b) - share(a))[0] ?? null;
    places.set(name, { sentence, exact: exact !== undefined });
  }
  return places.get(name);
}

/** A sentence as an item that has no entry yet. */
export function fresh(kind, sentence) {
  const { page, study, text, rules } = paper.sentences[sentence];
  return { id: null, sentence, exact: true, kind, page, study: study ?? "", quote: text, rule: rules[kind] ?? "" };
}

let gathered = { coding: null };

function gather(kind) {
  const entries = Object.entries(store.coding).filter(([, entry]) => entry.kind === kind && entry.quote);
  const items = entries.map(([id, entry]) => ({ ...entry, id, ...locate(entry) }));
  const taken = new Set(items.filter((item) => item.exact).map((item) => item.sentence));
  for (const [index, sentence] of paper.sentences.entries()) {
    const first =
      sentence.flags.includes(kind) && locate({ page: sentence.page, quote: sentence.text }).sentence === index;
    if (first && !taken.has(index)) items.push(fresh(kind, index));
  }
  return items.sort((a, b) => a.page - b.page || a.sentence - b.sentence);
}

/** Of every study, in reading order. */
export function allItems(kind) {
  if (gathered.coding !== store.coding) gathered = { coding: store.coding };
  return (gathered[kind] ??= gather(kind));
}

export const items = (kind) => allItems(kind).filter((item) => verdict(item) || inStudy(item.study));
export const accepted = (kind) => items(kind).filter((item) => verdict(item) === "accept");
export const undecided = (kind) => items(kind).filter((item) => !verdict(item));

export function itemAt(kind, sentence) {
  const there = allItems(kind).filter((item) => item.sentence === sentence);
  return there.find((item) => item.exact) ?? there[0] ?? fresh(kind, sentence);
}

/** The reports that test an expectation. */
export function testsOf(expectation) {
  return allItems("test").filter((item) => expectation.tested_by?.includes(item.id) && verdict(item) !== "reject");
}

export const tested = () => accepted("expectation").filter((item) => testsOf(item).length);
export const linkedSentences = () =>
  new Set(
    tested()
      .flatMap(testsOf)
      .map((item) => item.sentence),
  );

export function marksOf(list) {
  return list
    .filter((item) => item.sentence !== null)
    .map((item) => ({ boxes: paper.sentences[item.sentence].boxes, ...stateOf(item) }));
}

/** The item's id, and the changes that give it these values. */
export function entryFor(item, values) {
  if (item.id)
    return [item.id, Object.entries(values).map(([name, value]) => change("coding", [item.id, name], value))];
  const letter = item.kind[0].toUpperCase();
  const numbers = Object.keys(store.coding).map((id) => Number(id.match(`^${letter}(\\d+)$`)?.[1] ?? 0));
  const id = letter + (Math.max(0, ...numbers) + 1);
  const { kind, page, study, quote, rule } = item;
  return [id, [change("coding", [id], { kind, page, study, quote, rule, ...values })]];
}

const history = remembered("history", { steps: [] });

/** Save changes that `undo` can take back. Each step of the page has its own history. */
export function record(scope, id, changes, about) {
  history.steps = [...history.steps.slice(-MOST_UNDONE), { scope, id, changes }];
  edit("coding", changes, { about });
}

export const canUndo = (scope) => history.steps.some((step) => step.scope === scope);

function reversed({ path, old, new: value }) {
  if (path.length > 1) return change("coding", path, old, value);
  // A sentence that has since been given a note, a correction or links keeps its entry.
  const entry = at(store.coding, path);
  const kept = entry?.note || entry?.corrected || entry?.tested_by?.length || entry?.quote !== value.quote;
  return kept ? change("coding", [...path, "decision"], null, value.decision) : change("coding", path, null);
}

/** Take back the last step, and return the statement that it was about, as it stood before the undoing. */
export function undo(scope) {
  const index = history.steps.findLastIndex((step) => step.scope === scope);
  if (index < 0) return null;
  const [{ id, changes }] = history.steps.splice(index, 1);
  const entry = store.coding[id];
  if (!entry) return null;
  edit("coding", changes.map(reversed), { about: `Undoing the decision on ${id}` });
  return { ...entry, id, ...locate(entry) };
}

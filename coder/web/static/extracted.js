// The means and tests that were read from the paper, gathered by the sentence or table that holds them.

import { h, redraw } from "./dom.js";
import { shortened } from "./formats.js";
import { cursor, pageButton, paper, showPlace } from "./paper.js";
import { inStudy, linkedSentences } from "./statements.js";
import { store } from "./store.js";

const SENTENCES_A_PAGE = 40;
const minus = (text) => text.replaceAll("-", "−");

/** The sentences that hold the means in the grid. */
function usedSentences() {
  const used = Object.values(store.study.original.descriptives);
  const isUsed = (item) => used.some((one) => one.mean === item.mean && one.page === item.page);
  return new Set(paper.descriptives.filter(isUsed).map((item) => item.sentence));
}

/** Those in the selected sentence come first, then the rest of the study, those nearest to a linked report first. */
export function gathered(found, preferred = new Set()) {
  const sets = new Map();
  const linked = linkedSentences();
  for (const item of found.filter(
    (one) => inStudy(one.study) || (one.sentence !== null && one.sentence === cursor.clicked),
  )) {
    const name = item.where === "table" ? `table ${item.page}` : item.sentence;
    if (!sets.has(name))
      sets.set(name, { name, page: item.page, sentence: item.sentence, linked: linked.has(item.sentence), items: [] });
    sets.get(name).items.push(item);
  }
  const distance = ({ sentence, page }, report) =>
    sentence === null
      ? SENTENCES_A_PAGE * (0.1 + Math.abs(page - paper.sentences[report].page))
      : Math.abs(sentence - report);
  const reports = [...linked].filter((report) => report !== null);
  const rank = (set) => {
    if (set.sentence !== null && set.sentence === cursor.clicked) return -2;
    if (set.sentence !== null && preferred.has(set.sentence)) return -1;
    return Math.min(1e6, ...reports.map((report) => distance(set, report)));
  };
  return [...sets.values()].sort((a, b) => rank(a) - rank(b));
}

export function setHeading({ name, page, sentence, linked, items }) {
  const text = typeof name === "string" ? "In a table" : paper.sentences[sentence].text;
  return h(
    "div.line",
    linked && h("span.tag", "Linked"),
    h("span.hint.clipped", { title: text }, shortened(text, 200)),
    h("span.spacer"),
    pageButton(page, () =>
      showPlace(
        page,
        items.flatMap((item) => item.boxes),
      ),
    ),
  );
}

export function meanText({ mean, decimals, sd, se, n, ci, spread }) {
  const padded = (value) =>
    value !== null && Number(value.toFixed(decimals)) === value ? value.toFixed(decimals) : value;
  const named = Object.entries({ SD: padded(sd), SE: padded(se), n }).filter(([, value]) => value !== null);
  const parts = [
    `M = ${mean.toFixed(decimals)}${spread ? ` ± ${spread}` : ""}`,
    ...named.map((pair) => pair.join(" = ")),
  ];
  return minus([...parts, ...(ci ? [`CI [${ci.join(", ")}]`] : [])].join(", "));
}

/** A ± that the paper does not explain is left out: it may be an SD or an SE. */
export const descriptiveOf = ({ mean, sd, se, n, ci, page }) => ({ mean, sd, se, n, ci, page });

export function testText({ kind, df1, df2, relation, value, decimals }) {
  const dfs = [df1, df2].filter((df) => df !== null).join(", ");
  return minus(`${kind === "chi2" ? "χ²" : kind}${dfs && `(${dfs})`} ${relation} ${value.toFixed(decimals)}`);
}

export const usableTests = () => paper.tests.filter((test) => "tFr".includes(test.kind) && test.df1);

/** A test beside the means in the grid is the one that they belong to, so it comes before the others. */
export const gatheredTests = () => gathered(usableTests(), usedSentences());

/** The id of the control that takes a value over. A click on the value in the paper leads to it. */
export const controlId = (item) => `value-${paper.descriptives.indexOf(item)}-${paper.tests.indexOf(item)}`;

export function valueMarks(found) {
  const pick = (item) => () => {
    showPlace(item.page, item.boxes);
    redraw(() => document.getElementById(controlId(item))?.focus({ focusVisible: true }));
  };
  return found
    .filter((one) => inStudy(one.study) && one.boxes.length)
    .map((item) => ({ boxes: item.boxes, look: "value", pick: pick(item) }));
}

/** Point to where a number of the study stands, if it was read from the paper. */
export function placeButton(page, found, matches) {
  return (
    page && pageButton(page, () => showPlace(page, found.find((item) => item.page === page && matches(item))?.boxes))
  );
}

export function doubts(item) {
  const check = item.check ?? item.grim;
  const failed = !["consistent", "unchecked"].includes(check.verdict);
  const texts = [
    (item.doubt || item.doubtful === true) && "A symbol was hard to read: compare with the page.",
    failed && check.note,
    item.spread && "The paper does not say whether ± is an SD or an SE, so type it yourself.",
  ];
  return texts.filter(Boolean).map((text) => h("span.doubt", `! ${text}`));
}

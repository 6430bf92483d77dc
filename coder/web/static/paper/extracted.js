// The means and tests that were read from the paper.

import { h, redraw } from "../core/dom.js";
import { shortened } from "../core/formats.js";
import { claim } from "../core/store.js";
import { claimView } from "../core/views.js";
import { chosenStudy, inStudy, linkedSentences } from "./statements.js";
import { cursor, foundButton, paper, showPlace } from "./viewer.js";

export const keyTest = () => paper.tests.find((test) => isTest(claim().original.result, test));

/** Whether a setting with a `test` and a `page` holds this test of the paper. */
export const isTest = ({ test, page }, found) =>
  page === found.page && !!test && `${found.written},`.startsWith(`${test},`);

/** The sentences that matter most: the one that the reader clicked, the key test's, and the linked reports. */
const near = () =>
  [cursor.clicked, keyTest()?.sentence, ...linkedSentences()].filter((index) => typeof index === "number");

/** This study's means, gathered by the sentence or table that holds them, with the nearest first. */
export const meanSets = () => claimView("mean-sets", { body: { near: near(), clicked: cursor.clicked } });

/** The same for its tests. */
export function testSets(usable = () => true) {
  const own = paper.tests.filter(
    (test) => usable(test) && (inStudy(test.study) || test.sentence === (cursor.clicked ?? -1)),
  );
  const sets = [...Map.groupBy(own, (test) => test.sentence ?? `table ${test.page}`).values()].map((items) => {
    const [{ page, sentence }] = items;
    return { page, sentence, items, title: paper.sentences[sentence]?.text ?? "In a table" };
  });
  const first = [cursor.clicked, ...linkedSentences()];
  const rank = ({ sentence }) =>
    sentence !== null && first.includes(sentence) ? first.indexOf(sentence) : first.length;
  return sets.sort((a, b) => rank(a) - rank(b));
}

export const setPlace = ({ page, items }) => ({ page, boxes: items.flatMap((item) => item.boxes) });

export function setHeading(found) {
  const { title, items } = found;
  const [{ study }] = items;
  return h(
    "div.line",
    study && study !== chosenStudy() && paper.studies.length > 1 && h("span.tag.warn", `Study ${study}`),
    h("span.hint.clipped", { title }, shortened(title, 200)),
    h("span.spacer"),
    foundButton(setPlace(found)),
  );
}

/** The id of the control that takes a value over. A click on the value in the paper leads to it. */
export const controlId = ({ page, boxes, text }) => `value-${page}-${boxes[0]?.join("-")}-${encodeURIComponent(text)}`;

/** A set of the paper's values, with `row(item)` for each. */
export const setCard = (found, row, ...more) =>
  h("div.card", { key: controlId(found.items[0]) }, setHeading(found), found.items.map(row), more);

export function valueMarks(found) {
  const pick = (item) => () => {
    showPlace(item.page, item.boxes);
    redraw(() => document.getElementById(controlId(item))?.focus({ focusVisible: true }));
  };
  return found
    .filter((one) => inStudy(one.study) && one.boxes.length)
    .map((item) => ({ boxes: item.boxes, look: "value", pick: pick(item) }));
}

/** Where a number of the study stands in the paper, or that it was typed. */
export function origin({ page }, found, matches) {
  if (!page) return h("span.hint", "Typed");
  return foundButton({ page, boxes: found.find((item) => item.page === page && matches(item))?.boxes });
}

export function doubts(item) {
  const check = item.check ?? item.grim;
  const texts = [
    (item.doubt || item.doubtful === true) && "A symbol was hard to read: compare with the page.",
    !["consistent", "unchecked"].includes(check.verdict) && check.note,
    item.spread && "The paper does not say whether ± is an SD or an SE, so type it yourself.",
  ];
  return texts.filter(Boolean).map((text) => h("span.doubt", `! ${text}`));
}

// Which of the paper's studies is replicated, and how the paper is cited.

import { h } from "../dom.js";
import { field } from "../fields.js";
import { counted, LIST, NUMBER } from "../formats.js";
import { paper, showPlace } from "../paper.js";
import { notice, section } from "../parts.js";
import { allItems, chosenStudy, verdict } from "../statements.js";
import { set } from "../store.js";

const studies = () => [...new Set(paper.sentences.map((sentence) => sentence.study).filter(Boolean))];

function option(name) {
  const own = paper.sentences.filter((sentence) => !name || sentence.study === name);
  const flags = (kind) =>
    paper.sentences.filter((one) => one.flags.includes(kind) && (!name || [null, name].includes(one.study))).length;
  const [first, last] = [own[0]?.page, own.at(-1)?.page];
  const pages = own.length
    ? first === last
      ? `Page ${first}`
      : `Pages ${first} to ${last}`
    : "Not found in the paper";
  const onchange = () => {
    set(["original", "study"], name || null, { about: "The choice of study" });
    showPlace(first, name ? own[0]?.boxes : []);
  };
  return h(
    "label.option",
    h("input", { type: "radio", name: "study", checked: chosenStudy() === name, onchange }),
    h("b", name ? `Study ${name}` : "The whole paper"),
    h(
      "span.hint",
      `${pages} · ${counted(flags("expectation"), "expectation")}, ${counted(flags("test"), "test report")}`,
    ),
  );
}

export const study = {
  name: "Study",
  title: "Which study do you replicate?",
  lead: "You will check the sentences flagged in that study and in the paper's general parts.",
  done: () => !!chosenStudy() || allItems("expectation").some(verdict),
  panel: () => [
    paper.warnings.map((warning) => notice("warn", warning)),
    h(
      "div.options",
      { role: "radiogroup", "aria-label": "Study" },
      [...new Set([...studies(), chosenStudy(), ""])].map(option),
    ),
    section(
      "How the paper is cited, as read from the PDF",
      field("Title", ["original", "title"], { rows: 2 }),
      field("Authors", ["original", "authors"], { format: LIST }),
      h("div.row", field("Year", ["original", "year"], { format: NUMBER }), field("DOI", ["original", "doi"])),
      field("Journal, volume and pages", ["original", "journal"]),
    ),
  ],
};

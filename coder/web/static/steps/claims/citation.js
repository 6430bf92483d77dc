// Which of the paper's studies is replicated, and how the paper is cited.

import { h, redraw } from "../../core/dom.js";
import { LINES, NUMBER } from "../../core/formats.js";
import { operateOrTell } from "../../core/operations.js";
import { fieldId } from "../../core/route.js";
import { store } from "../../core/store.js";
import { chosenStudy } from "../../paper/statements.js";
import { paper, showPlace } from "../../paper/viewer.js";
import { checkField, field } from "../../parts/fields.js";
import { answerButtons, notice, section } from "../../parts/pieces.js";
import { wouldRemoveClaims } from "./claims.js";

let wanted = null;

const titled = (name) => (name ? `Study ${name}` : "The whole paper");

async function choose(name) {
  await operateOrTell("study", { name }, `Chose ${titled(name)}`);
  redraw((wanted = null));
}

function option(name) {
  const own = paper.sentences.filter((sentence) => !name || sentence.study === name);
  const [first, last] = [own[0]?.page, own.at(-1)?.page];
  const pages = !own.length ? "Not found in the paper" : first === last ? `Page ${first}` : `Pages ${first} to ${last}`;
  const onchange = () => {
    wanted = name;
    if (name !== chosenStudy() && !wouldRemoveClaims(name)) choose(name);
    showPlace(first, name ? own[0]?.boxes : []);
  };
  return h(
    "label.option",
    h("input", { type: "radio", name: "study", checked: (wanted ?? chosenStudy()) === name, onchange }),
    h("b", titled(name)),
    h("span.hint", pages),
  );
}

function warning() {
  if (!wouldRemoveClaims(wanted)) return null;
  return notice(
    "warn",
    h("p", `The claims of Study ${chosenStudy()} will be removed, and its sentences set aside. You can undo this.`),
    answerButtons([`Replicate Study ${wanted} instead`, () => choose(wanted)]),
  );
}

export const citation = {
  name: "paper",
  label: "Citation",
  title: "Which study do you replicate?",
  lead: "Only that study's sentences and numbers are offered, with those of the paper's general parts.",
  owns: ["title", "authors", "year", "journal", "doi", "study"].map((setting) => `original ${setting}`),
  aside: true,
  planned: true,
  enter: () => (wanted = null),
  panel: () => [
    h(
      "div.options",
      { role: "radiogroup", "aria-label": "Study", id: fieldId(["original", "study"]) },
      [...new Set([...paper.studies, chosenStudy(), ""])].map(option),
    ),
    warning(),
    store.study.original.with_other_studies &&
      checkField("Statements accepted in the other studies count too", ["original", "with_other_studies"]),
    section(
      "How the paper is cited, as read from the PDF",
      field("Title", ["original", "title"], { rows: 2 }),
      field("Authors, one on each line", ["original", "authors"], { format: LINES, rows: 2 }),
      h("div.row", field("Year", ["original", "year"], { format: NUMBER }), field("DOI", ["original", "doi"])),
      field("Journal, volume and pages", ["original", "journal"]),
    ),
  ],
};

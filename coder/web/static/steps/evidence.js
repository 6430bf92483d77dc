// The result that is replicated, and how much evidence it held.

import { view } from "../api.js";
import { h } from "../dom.js";
import {
  controlId,
  doubts,
  gatheredTests,
  placeButton,
  setHeading,
  testText,
  usableTests,
  valueMarks,
} from "../extracted.js";
import { field } from "../fields.js";
import { showPlace } from "../paper.js";
import { failure, more, notice, table } from "../parts.js";
import { change, confirmed, edit, store } from "../store.js";

const PATH = ["original", "result"];
const result = () => store.study.original.result;

function foundSet(found) {
  const option = (test) => {
    const onchange = () => {
      edit("study", [
        change("study", [...PATH, "test"], testText(test)),
        change("study", [...PATH, "page"], test.page),
      ]);
      showPlace(test.page, test.boxes);
    };
    const checked = result().test === testText(test) && result().page === test.page;
    return h(
      "label.check",
      h("input", { id: controlId(test), type: "radio", name: "result", checked, onchange }),
      h("span", testText(test), doubts(test)),
    );
  };
  return h("div.card", { key: found.name }, setHeading(found), found.items.map(option));
}

function weighed({ face_value, mitigated, upper_bound, models, notes }) {
  return [
    h(
      "div.figures",
      h("div", h("b", { id: "face-value" }, face_value), "BF₁₀ at face value"),
      h("div", h("b", { id: "mitigated" }, mitigated), "mitigated for bias"),
      upper_bound && h("div", h("b", upper_bound), "upper bound from p"),
    ),
    more(
      "How this was worked out",
      false,
      h("p", "These Bayes factors are two-sided: they weigh an effect in either direction against none."),
      notes.map((note) => h("p", note)),
      models && table(["Publication model", "BF₁₀", "Posterior weight"], models),
    ),
  ];
}

function panel() {
  const found = view("evidence", confirmed("design", "original"));
  const { problem, effect_problem, face_value } = found.value ?? {};
  const example = store.cells.length > 1 ? `Such as: ${store.cells[0]} > ${store.cells[1]}` : "";
  return [
    h(
      "div.row",
      field("The test, as printed", [...PATH, "test"], { placeholder: "t(31) = 2.27" }),
      placeButton(result().page, usableTests(), (test) => testText(test) === result().test),
    ),
    (store.cells.length !== 2 || result().effect) &&
      field("What it compares, in the direction found", [...PATH, "effect"], {
        placeholder: example,
        hint: "One inequality. The report then puts your replication on the same scale.",
      }),
    effect_problem && notice("bad", effect_problem),
    failure(found),
    problem && notice("warn", problem),
    face_value && weighed(found.value),
    h("h2", "Tests in the paper"),
    h(
      "div.candidates",
      { role: "radiogroup", "aria-label": "Tests in the paper" },
      gatheredTests().map(foundSet),
    ),
  ];
}

export const evidence = {
  name: "Evidence",
  title: "How strong was the original's evidence?",
  lead: "Choose the test of the effect that you replicate, to see what is left of its evidence once publication bias is allowed for. This is optional.",
  done: () => !!result().test,
  marks: () => valueMarks(usableTests()),
  picked: () => document.querySelector(".candidates").scrollTo(0, 0),
  panel,
};

// The result that is replicated, and how much evidence it held.

import { h, redraw } from "../../core/dom.js";
import { percent } from "../../core/formats.js";
import { operate } from "../../core/operations.js";
import { fieldId } from "../../core/route.js";
import { change, claim, edit, inClaim } from "../../core/store.js";
import { claimView, original } from "../../core/views.js";
import { controlId, doubts, isTest, keyTest, origin, setCard, testSets, valueMarks } from "../../paper/extracted.js";
import { paper, showPlace } from "../../paper/viewer.js";
import { checkField, committed, field, labelled } from "../../parts/fields.js";
import { checkNotice, more, notice, table } from "../../parts/pieces.js";
import { failure } from "../../parts/problems.js";
import { typedOver } from "./typed.js";

const place = (...path) => inClaim("original", "result", ...path);
const result = () => claim().original.result;

function foundSet(found) {
  const option = (test) => {
    const onchange = () => {
      const values = Object.entries({ test: test.written, page: test.page, confirmed: null });
      edit(
        values.map(([name, value]) => change(place(name), value)),
        { about: `The key test: ${test.written}` },
      );
      showPlace(test.page, test.boxes);
    };
    return h(
      "label.check",
      h("input", { id: controlId(test), type: "radio", name: "result", checked: isTest(result(), test), onchange }),
      h("span", test.written, doubts(test)),
    );
  };
  return setCard(found, option);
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
      models &&
        table(
          ["Publication model", "BF₁₀", "Posterior weight"],
          models.map(([name, bf, weight]) => [name, bf, percent(weight)]),
        ),
    ),
  ];
}

function effectField(obvious) {
  const [label, id] = ["What it compares, in the direction found", fieldId(place("effect"))];
  const [first, second = "0"] = Object.values(original().value?.names ?? {}).map((name) => name.written);
  const commit = (name) => operate("effect", { name }, "What the key test compares");
  const placeholder = obvious ?? (first && `Such as: ${first} > ${second}`);
  return labelled(label, id, committed(label, id, result().effect ?? "", commit, { placeholder, class: "code" }));
}

function verdict({ check, doubt, why_not }) {
  if (doubt) return notice("warn", doubt);
  return [check && checkNotice(check), result().test && why_not && notice("info", why_not)];
}

function panel() {
  const found = claimView("evidence");
  const { effect, doubt, face_value } = found.value ?? {};
  return [
    h(
      "div.row",
      field("The test, as printed", place("test"), {
        placeholder: "t(31) = 2.27",
        changesFor: typedOver(place("test")),
      }),
      result().test && origin(result(), paper.tests, (test) => isTest(result(), test)),
    ),
    effectField(effect),
    failure(found),
    found.value && verdict(found.value),
    (doubt || result().confirmed) && checkField("The paper really prints this test", place("confirmed")),
    face_value && weighed(found.value),
    h("h2", "Tests in the paper"),
    h("div.candidates", { role: "radiogroup", "aria-label": "Tests in the paper" }, testSets().map(foundSet)),
  ];
}

export const evidence = {
  name: "evidence",
  label: "Key test",
  title: "How strong was the original's evidence?",
  lead: "The test of the effect that you replicate, at face value and allowing for publication bias.",
  owns: ["original result"],
  ofClaim: true,
  planned: true,
  done: () => !!result().test || claim().hypotheses?.length > 0,
  enter() {
    const own = keyTest();
    if (own) showPlace(own.page, own.boxes);
  },
  marks: () => valueMarks(paper.tests),
  picked: () => redraw(() => document.querySelector(".candidates").scrollTo(0, 0)),
  panel,
};

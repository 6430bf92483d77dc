// Reported tests: each checks the grid, and gives the n or SD that the paper omits.

import { focus, h, redraw } from "../../core/dom.js";
import { NUMBER } from "../../core/formats.js";
import { fieldId } from "../../core/route.js";
import { append, cells, claim, inClaim, set } from "../../core/store.js";
import { controlId, doubts, isTest, origin, setCard, testSets } from "../../paper/extracted.js";
import { paper, showPlace } from "../../paper/viewer.js";
import { checkbox, checkboxes, field, input, remove } from "../../parts/fields.js";
import { bullets, checkNotice, more, notice, removeButton } from "../../parts/pieces.js";
import { hasMean } from "./group.js";
import { typedOver } from "./typed.js";

const place = (...path) => inClaim("original", "reconstruct", ...path);
const listed = () => claim().original.reconstruct ?? [];
export const isUsable = (test) => ["t", "F", "r"].includes(test.kind) && !!test.df1;

function add(item) {
  const id = fieldId(place(listed().length, "test"));
  append(place(), item, { about: "Added a test" });
  focus(id);
  redraw(() => document.getElementById(id)?.closest(".card").scrollIntoView({ block: "nearest" }));
}

function settings(item, path) {
  const number = (label, name) => field(label, path(name), { format: NUMBER });
  const factors = Object.keys(claim().design.factors);
  const compared = item.groups?.length ? item.groups : cells();
  const names = (legend, all, name) => checkboxes(legend, all, item[name] ?? [], (value) => set(path(name), value));
  return more(
    "Effect size, total n and more",
    false,
    h(
      "div.row",
      number("Cohen's d", "d"),
      number("η²", "eta_squared"),
      number("Total n", "total_n"),
      number("Page", "page"),
    ),
    compared.length === 1 && number("The value that the mean was tested against", "against"),
    factors.length > 1 && names("It tests the effect of (several for an interaction)", factors, "effect"),
    compared.length < cells().length &&
      checkbox("Its error term comes from all groups", item.error_from_all_groups, (on) =>
        set(path("error_from_all_groups"), on),
      ),
  );
}

function halfway({ groups = [], halfway: chosen = [] }, path) {
  const open = (groups.length ? groups : cells()).slice(1, -1).filter((name) => !hasMean(name));
  const legend = "Take a mean that the paper omits to lie halfway between its neighbours";
  return open.length + chosen.length > 0 && checkboxes(legend, open, chosen, (names) => set(path("halfway"), names));
}

function card(item, index, check) {
  const path = (name) => place(index, name);
  return h(
    "div.card",
    h(
      "div.line",
      h(
        "div.grows",
        input(`Test ${index + 1}`, path("test"), {
          placeholder: "F(2, 81) = 4.97",
          changesFor: typedOver(path("test")),
        }),
      ),
      origin(item, paper.tests, (test) => isTest(item, test)),
      removeButton(`test ${index + 1}`, () => remove(place(index), `test ${index + 1}`)),
    ),
    cells().length > 2 &&
      checkboxes("It compares (all, if none is ticked)", cells(), item.groups ?? [], (value) =>
        set(path("groups"), value),
      ),
    halfway(item, path),
    check && checkNotice(check),
    settings(item, path),
  );
}

function foundSet(found) {
  const row = (test) => {
    const used = listed().some((item) => isTest(item, test));
    const use = () => {
      add({ test: test.written, page: test.page });
      showPlace(test.page, test.boxes);
    };
    return h(
      "div.line.value",
      h("div", test.written, doubts(test)),
      h("span.spacer"),
      used
        ? h("span.state.accepted", "✓ Used")
        : h("button", { id: controlId(test), "aria-label": `Use ${test.written}`, onclick: use }, "Use"),
    );
  };
  return setCard(found, row);
}

export function reportedTests(grid) {
  const { checks = [], assumptions = [], notes = [] } = grid ?? {};
  return [
    listed().map((item, index) => card(item, index, checks.length === listed().length && checks[index])),
    notes.map((note) => notice("warn", note)),
    assumptions.length > 0 && [h("h2", "Assumptions, as the documents will state them"), bullets(assumptions)],
    h(
      "div.line",
      h("h2", "Tests in the paper"),
      h("span.spacer"),
      h("button.quiet", { onclick: () => add({ test: "" }) }, "Type a test or effect size"),
    ),
    testSets(isUsable).map(foundSet),
  ];
}

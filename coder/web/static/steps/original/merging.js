// Cells of the paper that are merged into one group, where the replication leaves a factor out.

import { h, onEnter } from "../../core/dom.js";
import { NUMBER } from "../../core/formats.js";
import { set } from "../../core/store.js";
import { input, scratch, select } from "../../parts/fields.js";
import { removeButton } from "../../parts/pieces.js";
import { failure } from "../../parts/problems.js";
import { given, hasMean, pathOf, QUANTITIES } from "./group.js";

const newCell = { mean: "", error: "" };

const cellOf = ({ mean, sd = null, n = null }) => ({ mean, sd, n });

/** A group's own numbers become the first of its merged cells. */
export function merge(name, cell, done) {
  const own = given(name);
  const collapse = [...(own.collapse?.length ? own.collapse : [cellOf(own)]), cellOf(cell)];
  const single = own.collapse?.length ? {} : { mean: null, sd: null, se: null, ci: null, n: null };
  set(pathOf(name), { ...own, ...single, collapse }, { about: `Merging cells into ${name}`, done });
}

function unmerge(name, index) {
  const own = given(name);
  const left = own.collapse.toSpliced(index, 1);
  set(pathOf(name), left.length > 1 ? { ...own, collapse: left } : { ...own, ...left[0], collapse: [] });
}

export function mergedCells(name) {
  const { collapse = [], same_participants: same = null } = given(name);
  const part =
    (index) =>
    ([quantity, label]) =>
      h(
        "div",
        input(`${label} of cell ${index + 1}`, [...pathOf(name), "collapse", index, quantity], {
          format: NUMBER,
          class: "number",
        }),
      );
  const row = (_, index) => [
    Object.entries(QUANTITIES).map(part(index)),
    removeButton(`cell ${index + 1}`, () => unmerge(name, index)),
  ];
  const people = [
    ["", "Same or different people: as the design suggests"],
    ["true", "The cells hold the same people"],
    ["false", "The cells hold different people"],
  ];
  const add = () => {
    if (!newCell.mean.trim()) return;
    merge(name, { mean: NUMBER.read(newCell.mean) }, (error) =>
      Object.assign(newCell, error ? { error } : { mean: "", error: "" }),
    );
  };
  const adder = scratch("The mean of another cell", newCell, "mean", {
    placeholder: "The mean of another cell",
    onkeydown: onEnter(add),
  });
  return [
    h("h2", "Merged cells"),
    h(
      "p.hint",
      `Where the paper splits ${name} by a factor that you leave out.${hasMean(name) ? "" : " First put one cell's mean into the grid."}`,
    ),
    collapse.length > 0 && [
      h(
        "div.cells",
        [...Object.values(QUANTITIES), ""].map((label) => h("span.hint", label)),
        collapse.map(row),
      ),
      select("Who is in the cells", String(same ?? ""), people, (value) =>
        set([...pathOf(name), "same_participants"], value ? value === "true" : null),
      ),
    ],
    hasMean(name) && h("div.line", adder, h("button", { onclick: add }, "Merge it in")),
    failure(newCell),
  ];
}

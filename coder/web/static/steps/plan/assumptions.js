// What the design analysis assumes where the original says too little.

import { h } from "../../core/dom.js";
import { NUMBER } from "../../core/formats.js";
import { cells, claim, inClaim } from "../../core/store.js";
import { original } from "../../core/views.js";
import { field } from "../../parts/fields.js";

const number = (label, ...path) => field(label, inClaim("planning", ...path), { format: NUMBER });

/** A name that is no longer the model's still shows, so that its value can be emptied. */
const withStrays = (names, setting) => [...new Set([...names, ...Object.keys(claim().planning?.[setting] ?? {})])];

function ofMeans() {
  return [
    h(
      "div.row",
      number("SD", "sd"),
      claim().design.within?.length > 0 && number("Correlation within people", "correlation"),
      number("Mean with no effect", "no_effect"),
    ),
    h(
      "div.row.wraps",
      withStrays(cells(), "means").map((name) => number(`Mean of ${name}`, "means", name)),
    ),
  ];
}

function ofEstimates() {
  const row = (name) =>
    h(
      "div.row",
      number(`Value of ${name}`, "estimates", name, "value"),
      number(`n behind ${name}`, "estimates", name, "n"),
      number(`SE of ${name}`, "estimates", name, "se"),
    );
  return withStrays(Object.keys(original().value?.names ?? {}), "estimates").map(row);
}

export const assumptionControls = () => (original().value?.has_pooled_sd ? ofMeans() : ofEstimates());

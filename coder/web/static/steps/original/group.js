// One group of the original, as the study holds it.

import { claim, inClaim } from "../../core/store.js";

export const QUANTITIES = { mean: "Mean", sd: "SD", n: "n" };
export const pathOf = (name) => inClaim("original", "descriptives", name);
export const given = (name) => claim().original.descriptives?.[name] ?? {};
export const hasMean = (name) => (given(name).mean ?? null) !== null || given(name).collapse?.length > 0;

// Which step is open, and the way to the control of a setting.

import { redraw } from "./dom.js";
import { opened } from "./store.js";

const TRIES = 20;
const TRY_MS = 100;

/** `stages` are `{label, steps}`. `entered` runs whenever another step opens. */
export const route = { stages: [], entered: () => {} };

const isShown = (step) => step.shown?.() ?? true;
export const stepsOf = (stage) => stage.steps.filter(isShown);
export const allSteps = () => route.stages.flatMap(stepsOf);
export const current = () => allSteps().find((step) => `#${step.name}` === location.hash) ?? allSteps()[0];
export const fieldId = (path) => `field-${path.map(encodeURIComponent).join("/")}`;

export function go(name, claim = opened.claim) {
  opened.claim = claim;
  if (name !== current().name) history.pushState(null, "", `#${name}`);
  route.entered();
}

/** A place in words, without positions: "hypotheses support". A step `owns` those that start with one of its own. */
const within = (place) =>
  `${place
    .slice(place[0] === "claims" ? 2 : 0)
    .filter((step) => typeof step === "string")
    .join(" ")} `;

export function ownerOf(place) {
  const owned = allSteps().flatMap((step) => (step.owns ?? []).map((start) => ({ step, start })));
  const fits = owned.filter(({ start }) => within(place).startsWith(`${start} `));
  return fits.sort((a, b) => b.start.length - a.start.length)[0]?.step;
}

/** The control of the setting, or else of the nearest one that holds it. */
function controlOf(place) {
  const all = [...document.querySelectorAll("[id^='field-']")];
  for (let length = place.length; length > (place[0] === "claims" ? 2 : 0); length--) {
    const id = fieldId(place.slice(0, length));
    const found = all.find((one) => one.id === id) ?? all.find((one) => one.id.startsWith(`${id}/`));
    if (found) return found;
  }
  return null;
}

function pointAt(place, tries) {
  const control = controlOf(place);
  if (!control) return tries > 0 && setTimeout(() => pointAt(place, tries - 1), TRY_MS); // it may wait for a view
  for (let fold = control.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  control.scrollIntoView({ block: "center" });
  const focusable = "input, select, textarea, button";
  (control.matches(focusable) ? control : control.querySelector(focusable))?.focus({ focusVisible: true });
}

export function goTo(place) {
  const step = ownerOf(place);
  if (!step) return;
  go(step.name, place[0] === "claims" ? place[1] : opened.claim);
  step.reveal?.(place);
  redraw(() => pointAt(place, TRIES));
}

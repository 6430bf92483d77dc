// Taking a change back, on the step where it was made.

import { redraw } from "../core/dom.js";
import { tell } from "../core/news.js";
import { current, go } from "../core/route.js";
import { claimIndex, reverse } from "../core/store.js";
import { finishTyping } from "../core/typing.js";

function turn(from, to, word) {
  finishTyping();
  const step = reverse(from, to);
  if (!step) return;
  if (step.address !== location.hash || step.claim !== claimIndex()) go(step.address.slice(1), step.claim);
  redraw(() => current().undone?.(step.changes));
  tell(`${word}: ${step.about}`, { undone: from === "done" });
}

export const undo = () => turn("done", "undone", "Undone");
export const redo = () => turn("undone", "done", "Redone");

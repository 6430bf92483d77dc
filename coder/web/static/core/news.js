// A line that says what has just been done. It goes away by itself, unless it has notes that should be read.

import { redraw } from "./dom.js";
import { past } from "./store.js";

const SHOWN_MS = 7000;
let latest = null;

export function tell(text, { notes = [], undone = false } = {}) {
  const told = (latest = { text, notes, undone, step: past.done.at(-1) });
  if (!notes.length) setTimeout(() => latest === told && dismissNews(), SHOWN_MS);
  redraw();
}

export function dismissNews() {
  latest = null;
  redraw();
}

/** Only until the next change, so that its button takes back what it names. */
export const news = () => (latest?.step === past.done.at(-1) ? latest : null);

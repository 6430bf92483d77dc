// Changes that the server makes, because they reach many settings. They can be undone like any other.

import { request } from "./api.js";
import { redraw } from "./dom.js";
import { tell } from "./news.js";
import { claimIndex, poll, store, took } from "./store.js";
import { allSaved } from "./typing.js";

let queue = Promise.resolve();
export const operations = { running: 0 };

/** `values` may be a function of the claim, for what must be read only once earlier operations are done. Rejects with a Problem. */
export function operate(name, values, about) {
  const claim = claimIndex();
  const run = async () => {
    await allSaved();
    const asked = {
      claim,
      ...(typeof values === "function" ? values(store.study.claims[claim]) : values),
      seen: store.revision,
    };
    const answer = await request(`do/${name}`, asked).catch(async (problem) => {
      await poll();
      throw problem;
    });
    took(answer, about);
    if (answer.changes.length) tell(about, { notes: answer.notes });
  };
  operations.running += 1;
  const result = queue.then(run).finally(() => (operations.running -= 1));
  queue = result.catch(() => {});
  return result;
}

/** The same for a button that has no place of its own for a refusal. */
export function operateOrTell(name, values, about) {
  return operate(name, values, about).catch((problem) => {
    store.refused.push({ about, problem });
    redraw();
  });
}

// What the server works out from the study.

import { request } from "./api.js";
import { redraw } from "./dom.js";
import { claimIndex, store } from "./store.js";

const views = new Map();

/**
 * `{value, error, busy}`. It is asked for again whenever `basis` or `body` changes, and the last answer stands
 * meanwhile. By default it rests on every file of the study; give a slow view a narrower basis, with `confirmed`.
 */
export function view(name, { basis = [store.revision, store.stamp], body } = {}) {
  if (!views.has(name)) views.set(name, {});
  const known = views.get(name);
  const key = JSON.stringify([basis, body, store.recoveries]);
  if (known.key !== key && !known.busy) {
    Object.assign(known, { key, busy: true });
    request(name, body)
      .then(
        (value) => Object.assign(known, { value, error: null }),
        // While the server is down, a banner says so and the last answer stands.
        (error) => [0, 403].includes(error.status) || Object.assign(known, { value: null, error }),
      )
      .then(() => {
        known.busy = false;
        redraw();
      });
  }
  return known;
}

/** A view of the claim that is open. */
export const claimView = (name, options) => view(`${name}?claim=${claimIndex()}`, options);

/** The registered versions, what changed since, and what stops registration. */
export const standing = () => view("registration");
export const isRegistered = () => standing().value?.versions.length > 0;

/** The open claim's names and the original's figures. */
export const original = () => claimView("original");

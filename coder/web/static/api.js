// Requests to the server. Addresses are relative, so each carries the token that the page's own address starts with.

import { redraw } from "./dom.js";

const STOPPED = "repcoder is not running. Start it again with “repcoder code”, and go on in the tab that it opens.";

/** Resolves to the answer, or rejects with an Error whose `status` is 0 if the server was not reached. */
export async function request(name, body) {
  const isFile = body instanceof File;
  const options = body && {
    method: "POST",
    headers: { "content-type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  let response, answer;
  try {
    response = await fetch(`api/${name}`, options);
    answer = await response.json();
  } catch {
    throw Object.assign(new Error(STOPPED), { status: 0 });
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

const views = new Map();

/**
 * What the server works out from the study: `{value, error, busy}`. It is asked for again whenever `basis` or `body`
 * changes, and the last answer stands meanwhile.
 */
export function view(name, basis, body) {
  if (!views.has(name)) views.set(name, {});
  const known = views.get(name);
  const key = JSON.stringify([basis, body]);
  if (known.key !== key && !known.busy) {
    Object.assign(known, { key, busy: true });
    request(name, body)
      .then(
        (value) => Object.assign(known, { value, error: null }),
        (error) => Object.assign(known, { value: null, error: error.message }),
      )
      .then(() => {
        known.busy = false;
        redraw();
      });
  }
  return known;
}

export function forgetViews(...names) {
  for (const [name, known] of views) if (!names.length || names.includes(name)) known.key = null;
  redraw();
}

/** Work that a button starts: `{run, value, error, busy}`. */
export function job(work) {
  const state = {
    async run(...given) {
      if (state.busy) return;
      Object.assign(state, { busy: true, error: null });
      redraw();
      try {
        state.value = await work(...given);
      } catch (error) {
        Object.assign(state, { value: null, error: error.message });
      }
      state.busy = false;
      redraw();
    },
  };
  return state;
}

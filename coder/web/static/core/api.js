// Requests to the server. Addresses are relative, so each carries the token that the page's own address starts with.

import { redraw } from "./dom.js";

/** What went wrong: `{cause, remedy, place, where, at, offers}`, and a `status` of 0 if the server was not reached. */
class Problem extends Error {
  constructor(fields, status = 400) {
    super([fields.cause, fields.remedy].filter(Boolean).join(" "));
    Object.assign(this, { place: [], offers: [] }, fields, { status });
  }
}

export const server = { howToStart: "Run “repcoder code” again, and go on in the tab that it opens." };

/** Resolves to the answer, or rejects with a Problem. */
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
    throw new Problem({ cause: "repcoder is not running.", remedy: server.howToStart }, 0);
  }
  if (response.status === 403)
    throw new Problem({ cause: "This tab is from an earlier run of repcoder.", remedy: server.howToStart }, 403);
  if (!response.ok) throw new Problem(answer, response.status);
  return answer;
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
        Object.assign(state, { value: null, error });
      }
      state.busy = false;
      redraw();
    },
  };
  return state;
}

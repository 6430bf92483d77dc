// A problem with the study: its cause, its remedy, a button for each ready-made answer, and the way to its control.

import { h } from "../core/dom.js";
import { tell } from "../core/news.js";
import { goTo, ownerOf } from "../core/route.js";
import { at, change, edit, store } from "../core/store.js";
import { answerButtons, notice } from "./pieces.js";

const capital = (text) => (/^[a-z]+ [a-z]/.test(text) ? text[0].toUpperCase() + text.slice(1) : text);

export function takeOffer({ label, place, value, append }) {
  const path = append ? [...place, at(store.study, place)?.length ?? 0] : place;
  edit([change(path, value)], { about: label });
  tell(label);
}

export function offerButtons(offers, take = takeOffer) {
  return offers?.length > 0 && answerButtons(...offers.map((offer) => [offer.label, () => take(offer)]));
}

function marked([text, start, end]) {
  return h(
    "code.faulty",
    text.slice(Math.max(0, start - 60), start),
    h("mark", text.slice(start, end) || " "),
    text.slice(end, end + 60),
  );
}

export function placeLink(place, label) {
  const step = place?.length > 0 && ownerOf(place);
  return step && h("button.link", { onclick: () => goTo(place) }, label ?? `Show it under ${step.label}`);
}

/** `problem` may also be a plain Error. */
export function problemNotice(problem, { tone = "bad", take, linked = true } = {}) {
  const { cause = problem.message ?? "", remedy, where, place, offers } = problem;
  return notice(
    tone,
    h("p", where && h("b", `${where}: `), capital(cause), remedy && ` ${remedy}`, " ", linked && placeLink(place)),
    problem.at && marked(problem.at),
    offerButtons(offers, take),
  );
}

/** Of a view or a job. */
export const failure = (state, options) => state.error && problemNotice(state.error, options);

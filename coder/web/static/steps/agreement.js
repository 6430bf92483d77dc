// A second coder: inviting one, Cohen's kappa, and settling what the two disagree on.

import { job, request, view } from "../api.js";
import { h } from "../dom.js";
import { scratchField } from "../fields.js";
import { counted } from "../formats.js";
import { pageButton } from "../paper.js";
import { failure, jobButton, notice, section, switcher } from "../parts.js";
import { allItems, entryFor, locate, show, STATES } from "../statements.js";
import { edit, store } from "../store.js";

const REFRESH_MS = 3000;
const invited = { name: "" };
const invitation = job(async () => ({ ...(await request("coders", { name: invited.name })), name: invited.name }));

// The other coder's file changes without this tab's doing.
let ticks = 0;
setInterval(() => location.hash === "#agreement" && view("agreement", [store.revision, ++ticks]), REFRESH_MS);

function settle(item, settled) {
  // The main coder's own decision stays as it was, since agreement is computed from it.
  const [, changes] = entryFor(item, item.id ? { settled } : { decision: "reject", settled });
  edit("coding", changes, { about: "Settling a disagreement" });
}

function disagreement(found) {
  const own =
    store.main &&
    allItems(found.kind).find(
      (one) => one.id && (one.id === found.id || (one.quote === found.quote && one.page === found.page)),
    );
  const item = own || { ...found, id: null, ...locate(found) };
  const vote = ({ coder, decision, note }) =>
    h("li", h("b", coder), `: ${STATES[decision].sign} ${STATES[decision].word}`, note && ` (${note})`);
  return h(
    "div.card",
    h(
      "div.line",
      h("span.tag", found.kind === "test" ? "Test report" : "Expectation"),
      h("span.spacer"),
      pageButton(item.page, () => show(item)),
    ),
    h("blockquote.quote", found.quote),
    h("ul.plain", found.votes.map(vote)),
    h(
      "div.line",
      h("span.hint", item.settled ? `Settled as ${STATES[item.settled].word.toLowerCase()}` : "Not settled"),
      h("span.spacer"),
      store.main &&
        switcher("Settle", item.settled, { accept: "Settle as accepted", reject: "Settle as rejected" }, (value) =>
          settle(item, value),
        ),
    ),
  );
}

function comparison({ coder, waiting, sentences, kappa, disagreements }) {
  const left = Object.entries(waiting)
    .map(([name, n]) => `${name} has ${counted(n, "flagged sentence")} left to decide.`)
    .join(" ");
  if (!disagreements)
    return notice(
      "info",
      `Agreement with ${store.main ? coder : "the main coder"} shows once you have decided on every flagged sentence. ${left}`,
    );
  const open = disagreements.filter((one) => !one.settled).length;
  return section(
    store.main ? `Agreement with ${coder}` : "Agreement with the main coder",
    h(
      "div.figures",
      h("div", h("b", { id: "kappa" }, kappa === null ? "undefined" : kappa.toFixed(2).replace("-", "−")), "Cohen's κ"),
      h("div", h("b", `${sentences - disagreements.length} of ${sentences}`), "decisions agree"),
      h("div", h("b", open), "left to settle"),
    ),
    kappa === null &&
      sentences > 0 &&
      h("p.hint", "κ is undefined when both coders give one and the same answer throughout."),
    left && notice("info", left),
    disagreements.map(disagreement),
  );
}

function invite() {
  const { value } = invitation;
  return section(
    "Open a page for a second coder",
    h(
      "div.row",
      scratchField("Their name", invited, "name", { onkeydown: (event) => event.key === "Enter" && invitation.run() }),
      jobButton("button", invitation, "Make their page", "Making…"),
    ),
    failure(invitation),
    value &&
      notice(
        "good",
        h("a", { href: value.address, target: "_blank", rel: "noreferrer" }, `Open the page for ${value.name}`),
        ". It shows none of your decisions.",
      ),
    h(
      "p.hint",
      "On another computer, they run “repcoder code DIR --coder NAME” on a copy of this folder, and send you their file from its coding folder.",
    ),
  );
}

export const agreement = {
  name: "Agreement",
  title: "Agreement between coders",
  lead: "A second coder decides on the same sentences without seeing the first's decisions. This is optional.",
  panel() {
    const found = view("agreement", [store.revision, ticks]);
    return [failure(found), found.value?.map(comparison), store.main && invite()];
  },
};

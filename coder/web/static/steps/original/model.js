// How a claim's data become estimates.

import { claim, inClaim } from "../../core/store.js";
import { field } from "../../parts/fields.js";

export function modelControls() {
  return claim().model?.kind === "formula" && field("Model", inClaim("model", "formula"), { class: "code" });
}

// The file for a registry: what it would hold, and whether the last one still holds that.

import { h } from "../../core/dom.js";
import { counted } from "../../core/formats.js";
import { posting } from "../../core/operations.js";
import { view } from "../../core/views.js";
import { bullets, jobButton, more, notice, section } from "../../parts/pieces.js";
import { failure } from "../../parts/problems.js";

export const contents = () => view("contents");

const packing = posting("bundle");

export function bundleSection() {
  const { value, busy } = contents();
  const { files = [], left_out = [], altered = [], bundle = "none", zip } = value ?? {};
  const isCurrent = bundle === "current" && !busy;
  return section(
    "For a public registry",
    h("p.hint", "Only a registry's timestamp proves the date. Upload the bundle to one, such as OSF."),
    !busy && !["none", "current"].includes(bundle) && notice("warn", "The last bundle is out of date. Make it again."),
    h(
      "div.line",
      jobButton("button", packing, "Make the bundle", "Packing…"),
      isCurrent && zip && h("a", { href: zip.address }, `Download ${zip.path}`),
    ),
    altered.map((name) =>
      notice("bad", `${name} was edited after it was frozen. Restore it from your registry or a backup.`),
    ),
    failure(contents()),
    failure(packing),
    value &&
      more(
        `What it holds: ${counted(files.length, "file")}`,
        false,
        left_out.map((sentence) => h("p", sentence)),
        bullets(files, "ul.hint"),
      ),
  );
}

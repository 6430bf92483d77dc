// The original's figures as they are typed over, taken from the paper, or left without their name.
import { h } from "../../core/dom.js";
import { at, change, edit, store } from "../../core/store.js";
import { remove } from "../../parts/fields.js";
import { answerButtons, notice } from "../../parts/pieces.js";

export const isGiven = (value) => ![null, undefined, ""].includes(value);

const MEASURED = ["mean", "sd", "se", "ci", "percent"];

/** For `input`: a number that is typed over one from the paper no longer cites the paper's page. */
export function typedOver(path) {
  const [holder, setting] = [path.slice(0, -1), path.at(-1)];
  const wasRead = isGiven(at(store.study, path));
  return (value, seen) => {
    const now = at(store.study, holder) ?? {};
    const stillMeasured = MEASURED.some((name) => name !== setting && (now[name] ?? null) !== null);
    const marks = ["page", "confirmed", !stillMeasured && "from_figure"].filter(
      (mark) => wasRead && now[mark] && value !== seen,
    );
    if (!marks.length) return [change(path, value, { seen })];
    const kept = Object.fromEntries(Object.entries(now).filter(([name]) => !marks.includes(name)));
    return [change(holder, { ...kept, [setting]: value }, { seen: { ...now, [setting]: seen } })];
  };
}

/** What the paper does not give, such as a typed n or a note, stays. */
export function takenOver(path, values) {
  const { n, note } = at(store.study, path) ?? {};
  return change(path, { n: n ?? null, note: note ?? "", ...values });
}

/** Figures under a name that is gone. Which of the `free` names they belong to is for a person to say. */
export function strayFigures(text, pathOf, name, free) {
  const move = (to) => () =>
    edit([change(pathOf(name), null), change(pathOf(to), at(store.study, pathOf(name)))], {
      about: `Moved ${name} to ${to}`,
    });
  const moves = free.map((to) => [`Move to ${to}`, move(to)]);
  return notice("warn", h("p", text), answerButtons(...moves, ["Remove", () => remove(pathOf(name), name)]));
}

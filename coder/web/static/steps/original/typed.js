import { at, change, store } from "../../core/store.js";

const MEASURED = ["mean", "sd", "se", "ci", "percent"];

/** For `input`: a number that is typed over one from the paper no longer cites the paper's page. */
export function typedOver(path) {
  const [holder, setting] = [path.slice(0, -1), path.at(-1)];
  const wasRead = ![null, undefined, ""].includes(at(store.study, path));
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

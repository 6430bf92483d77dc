// How typed text becomes a value, and how values are shown. The server checks whatever is not understood here.

export const TEXT = { read: (text) => text.trim() || null, show: (value) => String(value ?? "") };

/** 5.50 stays text, since its zero tells how it was rounded. The server refuses 1,204, which may be thousands. */
function readNumber(text) {
  const plain = text
    .trim()
    .replace("−", "-")
    .replace(/^(-?\d*),(\d{1,2})$/, "$1.$2");
  return /^[-+]?(\d+|\d*\.\d*[1-9])$/.test(plain) ? Number(plain) : plain || null;
}

export const NUMBER = { read: readNumber, show: TEXT.show };

export const RANGE = {
  read(text) {
    if (!text.trim()) return null;
    const ends = text
      .replace(/[[\]]/g, "")
      .trim()
      .split(/\s*(?:to|;|–|,\s|(?<=\d)\s*-(?=\s|\d))\s*/);
    if (ends.length !== 2) throw new Error("Give two numbers, as in: 1 to 7.");
    return ends.map(readNumber);
  },
  show: (value) => value?.join(" to ") ?? "",
};

/** Separated by commas, or by semicolons if the items hold commas. */
export const LIST = {
  read: (text) =>
    text
      .split(text.includes(";") ? ";" : ",")
      .map((item) => item.trim())
      .filter(Boolean),
  show: (items) => (items?.some((item) => item.includes(",")) ? `${items.join("; ")};` : (items ?? []).join(", ")),
};

export const LINES = {
  read: (text) =>
    text
      .split(/[\n;]/)
      .map((item) => item.trim())
      .filter(Boolean),
  show: (items) => (items ?? []).join("\n"),
};

/** Halves round up, as in the documents. */
export const fixed = (value, places, least = places) =>
  Number(value)
    .toLocaleString("en", {
      minimumFractionDigits: least,
      maximumFractionDigits: places,
      useGrouping: false,
      signDisplay: "negative",
    })
    .replace("-", "−");

/** Two decimals, or more where that would leave under two digits. */
export function decimals(value) {
  const places = Math.abs(value) > 1e-9 ? Math.min(9, Math.max(2, 1 - Math.floor(Math.log10(Math.abs(value))))) : 2;
  return fixed(value, places);
}

export const brief = (value) => fixed(value, 2, 0);
export const percent = (share) =>
  share > 0 && share < 0.005 ? "< 1%" : share < 1 && share >= 0.995 ? "> 99%" : `${Math.round(share * 100)}%`;
export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most).trimEnd()}…` : text);

/** One "name: value" on each line. */
export const mapping = (format) => ({
  read(text) {
    const entry = (line) => {
      const [, name, value] = line.match(/^(.+?):\s(.+)$/) ?? line.match(/^(.+):(.+)$/) ?? [];
      if (!name) throw new Error(`“${line}” needs a name, a colon and a value.`);
      return [name.trim(), format.read(value)];
    };
    const entries = text
      .split("\n")
      .filter((line) => line.trim())
      .map(entry);
    if (new Map(entries).size < entries.length) throw new Error("A name is given twice.");
    return Object.fromEntries(entries);
  },
  show: (values) =>
    Object.entries(values ?? {})
      .map(([name, value]) => `${name}: ${format.show(value)}`)
      .join("\n"),
});

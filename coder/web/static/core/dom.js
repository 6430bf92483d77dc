// Describing elements, and bringing the document in line with a description without disturbing focus or scrolling.
// Text is only ever set as text, so nothing in a paper or a study file can become markup.

const SVG = "http://www.w3.org/2000/svg";
const LIVE = ["value", "checked"];

/** `h("p.hint", {title: "…"}, "text", [more])`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const given = rest[0]?.constructor === Object && !("children" in rest[0]) ? rest.shift() : {};
  const names = [...classes, given.class].filter(Boolean).join(" ");
  return { tag, props: { ...given, class: names || null }, children: rest };
}

/** A node's identity is its place in the nested lists, so a list that grows does not displace what follows it. */
function* identified(children, prefix = "") {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) yield* identified(child, `${prefix}${index}.`);
    else if (child || child === 0) yield [`${prefix}${index}:${child.tag}:${child.props?.key}`, child];
  }
}

function create(parent, child) {
  if (!child.tag) return document.createTextNode("");
  const inPicture = child.tag === "svg" || parent.namespaceURI === SVG;
  return inPicture ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function setAttribute(node, name, value) {
  // A handler that returned false would cancel the event.
  if (name.startsWith("on")) node[name] = value ? (event) => void value(event) : null;
  else if (name === "style") Object.assign(node.style, value);
  else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
  else if (value == null || value === false) node.removeAttribute(name);
  else node.setAttribute(name, value === true ? "" : value);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = node.described ?? {};
  for (const name of Object.keys({ ...before, ...child.props })) {
    const plain = name !== "key" && !LIVE.includes(name);
    if (plain && before[name] !== child.props[name]) setAttribute(node, name, child.props[name]);
  }
  node.described = child.props;
  patch(node, child.children);
  for (const name of LIVE) {
    const wanted = child.props[name];
    const unset = node.tagName === "OPTION" && !node.hasAttribute(name);
    if (wanted !== undefined && (unset || node[name] !== wanted)) node[name] = wanted;
  }
}

export function patch(parent, children) {
  const wanted = new Map(identified(children));
  for (const node of [...parent.childNodes]) if (!wanted.has(node.identity)) node.remove();
  let next = parent.firstChild;
  for (const [identity, child] of wanted) {
    const node = next?.identity === identity ? next : Object.assign(create(parent, child), { identity });
    update(node, child);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

let draw = () => {};
let asked = false;
const waiting = [];

export function drawWith(callback) {
  draw = callback;
  redraw();
}

/** Draw the page again, once, before the browser next paints. `then` runs on the new document. */
export function redraw(then) {
  if (typeof then === "function") waiting.push(then);
  if (asked) return;
  asked = true;
  queueMicrotask(() => {
    asked = false;
    draw();
    for (const callback of waiting.splice(0)) callback();
  });
}

export function focus(id) {
  redraw(() => document.getElementById(id)?.focus());
}

/** A handler for `onkeydown`. */
export const onEnter = (action) => (event) => event.key === "Enter" && action(event);

export const scrollToNearest = (selector) =>
  redraw(() => document.querySelector(selector)?.scrollIntoView({ block: "nearest" }));

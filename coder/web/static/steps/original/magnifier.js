// Part of a page, drawn large, on which a person marks places with the pointer or the keys. Places are in points.

import { h, redraw } from "../../core/dom.js";
import { paper } from "../../paper/viewer.js";

const ASPECT = 0.84;
const PIXELS_ACROSS = 740;
const NARROWEST = 40;
/** In pixels, like the steps. */
const REACH = 8;
const SHORTEST_DRAG = 12;
const [SMALL_STEP, LARGE_STEP] = [5, 40];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let [drag, crosshair] = [null, null];

/** The smallest window, as its middle and its width, that shows this box. */
export function windowAround([left, top, right, bottom]) {
  const width = Math.max(NARROWEST, right - left, (bottom - top) / ASPECT);
  return { x: (left + right) / 2, y: (top + bottom) / 2, width };
}

export const wholePage = (page) => windowAround([0, 0, ...paper.page_sizes[page - 1]]);
export const pixelOf = ({ width }) => width / PIXELS_ACROSS;

export function zoom(sheet, times, { x, y } = crosshair ?? sheet.window) {
  const [whole, width] = [wholePage(sheet.page), Math.max(NARROWEST, sheet.window.width / times)];
  sheet.window = width < whole.width ? { x, y, width } : whole;
  redraw();
}

function placeOf({ currentTarget, clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
  return { x, y };
}

const boxOf = ({ from, to }) => [
  Math.min(from.x, to.x),
  Math.min(from.y, to.y),
  Math.max(from.x, to.x),
  Math.max(from.y, to.y),
];
const frameOf = ({ x, y, width }) => [x - width / 2, y - (width * ASPECT) / 2, width, width * ASPECT];

function isInside({ x, y }, window) {
  const [left, top, width, height] = frameOf(window);
  return x >= left && x <= left + width && y >= top && y <= top + height;
}

function handlers(sheet, mark) {
  const put = (place) => mark({ ...place, reach: REACH * pixelOf(sheet.window) });
  const onkeydown = (event) => {
    const here = crosshair && isInside(crosshair, sheet.window) ? crosshair : { x: sheet.window.x, y: sheet.window.y };
    const step = (event.shiftKey ? LARGE_STEP : SMALL_STEP) * pixelOf(sheet.window);
    const [across, down] = ARROWS[event.key] ?? [0, 0];
    const isArrow = event.key in ARROWS;
    const isOurs = isArrow || ["Enter", " ", "+", "=", "-"].includes(event.key);
    if (!isOurs || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const wasShown = here === crosshair;
    crosshair = { x: here.x + across * step, y: here.y + down * step };
    if (!isInside(crosshair, sheet.window)) zoom(sheet, 1);
    if ("+=-".includes(event.key)) zoom(sheet, event.key === "-" ? 1 / 1.5 : 1.5);
    else if (wasShown && !isArrow && !event.repeat) put(crosshair);
    redraw();
  };
  return {
    onkeydown,
    onpointerdown(event) {
      if (event.button) return;
      [drag, crosshair] = [{ from: placeOf(event), to: placeOf(event) }, null];
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => drag && redraw((drag.to = placeOf(event))),
    onpointercancel: () => redraw((drag = null)),
    onpointerup() {
      if (!drag) return;
      const { from, to } = drag;
      if (Math.hypot(to.x - from.x, to.y - from.y) < SHORTEST_DRAG * pixelOf(sheet.window)) put(from);
      else sheet.window = windowAround(boxOf(drag));
      redraw((drag = null));
    },
  };
}

/** `sheet` has the `page` and the `window`. `mark({x, y, reach})` is told of each place; `drawn` lies over the page. */
export function magnifier(sheet, mark, drawn) {
  const [left, top, width, height] = frameOf(sheet.window);
  const [pageWidth, pageHeight] = paper.page_sizes[sheet.page - 1];
  const sharp = `api/region.png?${new URLSearchParams({ page: sheet.page, left, top, width, height })}`;
  const { x, y } = crosshair ?? {};
  const [x1, y1, x2, y2] = drag ? boxOf(drag) : [];
  const label = "The chart. Arrow keys move the crosshair, with Shift faster. Enter marks, and plus and minus zoom.";
  return h(
    "svg.magnifier",
    {
      id: "chart",
      tabindex: 0,
      role: "application",
      "aria-label": label,
      viewBox: frameOf(sheet.window).join(" "),
      ...handlers(sheet, mark),
    },
    h("image", { href: `pages/${sheet.page}.png?scale=2`, width: pageWidth, height: pageHeight }),
    h("image", { key: sharp, href: sharp, x: left, y: top, width, height, preserveAspectRatio: "none" }),
    drawn,
    crosshair && h("path.crosshair", { d: `M${left - width} ${y}h${3 * width}M${x} ${top - height}v${3 * height}` }),
    drag && h("rect.dragged", { x: x1, y: y1, width: x2 - x1, height: y2 - y1 }),
  );
}

// Showing a rendered document, and links to its files.

import { h } from "../core/dom.js";

const FORMATS = { pdf: "PDF", docx: "Word", html: "HTML" };

export function fileLinks(files) {
  const link = ([format, label]) =>
    files?.[format] &&
    h("a", { href: files[format].address, target: "_blank", rel: "noreferrer", title: files[format].path }, label);
  return h("span.chips", Object.entries(FORMATS).map(link));
}

/** `heading` goes above the document, and `instead` stands in for one that does not exist. */
export function documentPane(title, files, heading, instead) {
  const address = files?.html?.address;
  return [
    h("div.toolbar", h("b", title), fileLinks(files), h("span.spacer"), heading),
    address
      ? h("iframe", { key: address, title, sandbox: "", referrerpolicy: "no-referrer", src: address })
      : h("div.document", instead),
  ];
}

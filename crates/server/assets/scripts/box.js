/** The main search box. A text field drops line ends, so an area takes its place for several lines. */

import { one } from "./dom.js";

/** The most bytes that a text takes in an address; proxies refuse some 8,000. `form.rs` agrees. */
const LONGEST_IN_ADDRESS = 4000;

export const form = one("form.query", HTMLFormElement);
const line = one(".query-box > input", HTMLInputElement, form);
const area = one("textarea", HTMLTextAreaElement, form);
const refusal = one(".refusal", HTMLElement, form);
const mostBytes = Number(form.dataset.mostBytes);

/** Whichever of the two is in use. */
export function box() {
  return line.hidden ? area : line;
}

/** Whether the text is too long for an address. */
export function isLong() {
  return String(new URLSearchParams({ full: box().value })).length > LONGEST_IN_ADDRESS;
}

/** The form's values. An empty main box stays, to tell a form from a link. */
export function values() {
  const entries = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  return new URLSearchParams(entries.filter(([name, value]) => value || name === "full"));
}

/** @param {string} text */
function hasLines(text) {
  return /[\n\r]/.test(text.trim());
}

/**
 * @param {string} text
 * @param {number} [caret] Where to go on typing, if the box is to have the focus.
 */
export function setText(text, caret) {
  const [used, other] = hasLines(text) ? [area, line] : [line, area];
  Object.assign(used, { hidden: false, name: "full", value: text });
  if (caret !== undefined) {
    used.focus();
    used.setSelectionRange(caret, caret);
  }
  Object.assign(other, { hidden: true, name: "", value: "" });
}

/**
 * Takes over a paste or a drop that the browser would flatten, or that is too large.
 * @param {Event} event
 * @param {DataTransfer | null} transfer
 */
function insert(event, transfer) {
  const added = (transfer?.getData("text/plain") ?? "").replaceAll("\r\n", "\n");
  const { value, selectionStart, selectionEnd } = box();
  const start = value.slice(0, selectionStart ?? value.length) + added;
  const text = start + value.slice(selectionEnd ?? value.length);
  if (new Blob([text]).size > mostBytes) {
    event.preventDefault();
    refusal.textContent = `The text is over the limit of ${mostBytes / 1024} KiB; paste the part that matters.`;
  } else if (box() === line && hasLines(text)) {
    event.preventDefault();
    setText(text, start.length);
    area.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertFromPaste" }));
  }
}

export function setUpBox() {
  const reading = form.querySelector("[name=as]");
  reading?.removeAttribute("disabled");

  for (const element of /** @type {HTMLElement[]} */ ([line, area])) {
    element.addEventListener("paste", (event) => insert(event, event.clipboardData));
    element.addEventListener("drop", (event) => insert(event, event.dataTransfer));
    element.addEventListener("input", () => {
      refusal.textContent = "";
      reading?.remove();
    });
  }
  area.addEventListener("input", () => {
    if (!area.value.includes("\n")) setText(area.value, area.selectionStart);
  });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Escape") area.blur();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

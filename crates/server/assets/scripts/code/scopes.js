/** Pins the heads of the definitions around the top line, and follows along in the outline. */

import { all, around, one } from "../dom.js";
import { keepInView } from "../panels.js";

/** @import { Rendering } from "./document.js" */
/** @import { Lines, Scope } from "./lines.js" */

const MOST_PINNED = 3;

/**
 * A line's text and colours, without its links and controls.
 * @param {Lines} lines
 * @param {Scope} scope
 */
function pictureOf(lines, { first }) {
  const picture = document.createElement("div");
  picture.dataset.line = String(first);
  picture.append(...(lines.at(first)?.cloneNode(true).childNodes ?? []));
  for (const part of all(".twist, .piece, .blame", Element, picture)) part.remove();
  for (const link of all("a", Element, picture)) {
    link.removeAttribute("href");
    link.removeAttribute("name");
  }
  return picture;
}

/**
 * @param {HTMLElement} outline
 * @param {Scope | undefined} scope
 */
function markInOutline(outline, scope) {
  outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const entry = scope && outline.querySelector(`a[href="#${scope.first}"]`);
  if (!entry) return;
  entry.ariaCurrent = "location";
  if (!outline.matches(":hover")) keepInView(outline, entry);
}

/**
 * @param {Lines} lines
 * @param {Rendering} rendering
 */
export function setUpScopes(lines, rendering) {
  const pinned = one(".pinned > div", HTMLElement);
  const outlines = all(".outline", HTMLElement);
  let shown = "";

  const update = () => {
    const top = lines.top();
    const scopes = lines.scopesAt(top).filter(({ first, last }) => first < top && top < last);
    // The outline follows the selected line while it is in view, and otherwise the top one.
    const selected = lines.numberOf(lines.selected[0] ?? null);
    const read = rendering.top() || (lines.isInView(selected) ? selected : top);
    const current = lines.scopesAt(read).at(-1);

    const state = [current, ...scopes].map((scope) => scope?.first).join();
    if (state === shown) return;
    shown = state;
    pinned.replaceChildren(...scopes.slice(-MOST_PINNED).map((scope) => pictureOf(lines, scope)));
    for (const outline of outlines) markInOutline(outline, current);
  };

  for (const change of ["scroll", "resize", "hashchange"]) addEventListener(change, update);
  // Folding, and a run that gets its real height, change the top line without any scrolling.
  new ResizeObserver(update).observe(lines.code);
  pinned.addEventListener("click", (event) => {
    const line = around(event.target, "[data-line]")?.dataset.line;
    if (line) location.hash = line;
  });
}

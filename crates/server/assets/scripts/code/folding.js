/** Folds the bodies of definitions. */

import { all, onAction } from "../dom.js";
import { onKey } from "../keys.js";

/** @import { Lines, Scope } from "./lines.js" */
/** @import { Place } from "./place.js" */

/**
 * Shows the lines from `first` to `last`, but for those in the bodies of the `folded` scopes.
 * @param {Lines} lines
 * @param {Set<Scope>} folded
 * @param {Scope} range
 */
function hideBodies(lines, folded, { first, last }) {
  const hidden = new Uint8Array(lines.count);
  for (const scope of folded) hidden.fill(1, scope.first, scope.last);
  const runs = new Set();
  for (const [place, line] of lines.between(first, last).entries()) {
    line.toggleAttribute("hidden", hidden[first + place - 1] === 1);
    runs.add(line.parentElement);
  }
  // A run that is off the screen would keep its old height.
  for (const run of runs) {
    const shown = run.querySelectorAll(":scope > div:not([hidden])").length;
    run.hidden = shown === 0;
    run.style.containIntrinsicBlockSize =
      shown < lines.runLength ? `calc(${shown} * var(--line))` : "";
  }
}

/**
 * @param {Lines} lines
 * @param {HTMLElement} head
 */
function addTwist(lines, head) {
  const { first, last } = lines.scopeOf(head);
  const twist = document.createElement("button");
  twist.className = "twist";
  twist.ariaLabel = `Lines ${first} to ${last}`;
  twist.ariaExpanded = "true";
  twist.dataset.action = "fold";
  head.querySelector("a")?.after(twist);
}

/**
 * @param {Lines} lines
 * @param {Place} place
 * @returns {(number: number) => void} Unfolds whatever hides a line.
 */
export function setUpFolding(lines, place) {
  lines.runs.onParsed((run) => {
    for (const head of all("[data-end]", HTMLElement, run)) addTwist(lines, head);
  });

  /** @type {Set<Scope>} */
  const folded = new Set();
  /**
   * @param {Scope[]} scopes
   * @param {boolean} isFolded
   */
  const setFolded = (scopes, isFolded) => {
    const range = { first: lines.count, last: 0 };
    for (const scope of scopes) {
      if (isFolded) folded.add(scope);
      else folded.delete(scope);
      const head = lines.at(scope.first);
      head?.classList.toggle("folded", isFolded);
      head?.querySelector(".twist")?.setAttribute("aria-expanded", String(!isFolded));
      range.first = Math.min(range.first, scope.first);
      range.last = Math.max(range.last, scope.last);
    }
    if (scopes.length > 0) hideBodies(lines, folded, range);
  };

  /** @param {number} number */
  const toggleAround = (number) => {
    const scope = lines.scopesAt(number).at(-1);
    if (scope) place.keep(() => setFolded([scope], !folded.has(scope)), number);
    return scope;
  };
  onAction("fold", (twist) => toggleAround(lines.numberOf(twist)));
  onKey("z", () => lines.anchorAt(toggleAround(lines.current())?.first ?? 0)?.focus());
  onKey("Z", () => {
    const innermost = lines.scopes.filter(
      ({ last }, index) => (lines.scopes[index + 1]?.first ?? Infinity) > last,
    );
    place.keep(() => setFolded(folded.size > 0 ? [...folded] : innermost, folded.size === 0));
  });

  return (number) => {
    const hiding = [...folded].filter(({ first, last }) => first < number && number <= last);
    setFolded(hiding, false);
  };
}
